//! Operands that the runtime takes by address: values that go into an interface, keys of maps, values that are sent,
//! and structs and arrays that are compared.
//!
//! If such an operand has no address that the compiler can use, it is copied to a temporary. The copy is made before
//! the later calls of the statement, so the type of an operand can decide which value the program sees:
//!
//! ```go
//! fmt.Println(n+1, bump())  // an int is passed by value, so n is read after the call
//! fmt.Println(!ok, bump())  // a bool is passed by address, so ok is read before the call
//! ```

use super::{Orderer, old_compilers};
use crate::go::tree::{Class, ExprId, VarId};
use crate::go::types::{Shape, Type};
use crate::runtime::OrderFeature;

/// A map's key can be passed by value only if its element takes at most this many bytes (`mapfast` in `walk/walk.go`).
pub(in crate::go::middle_end) const LARGEST_FAST_ELEMENT: u64 = 128;

impl Orderer<'_> {
    /// Returns `id` if the compiler passes its own address, and otherwise a copy in a temporary (`addrTemp`).
    pub(super) fn with_address(&mut self, id: ExprId) -> ExprId {
        if !self.has_effects || self.has_usable_address(id) {
            id
        } else if self.old_may_be_behind_pointer(id) {
            self.read_twice(id)
        } else {
            self.copy_to_temporary(id)
        }
    }

    /// Whether the runtime can be given the address of `id` without a copy. A constant has one in read-only data.
    pub(super) fn has_usable_address(&self, id: ExprId) -> bool {
        let (tree, types) = (&*self.tree, self.input.types);
        let in_registers =
            |var: VarId| matches!(tree[var].class, Class::Local) && self.input.is_in_registers(tree, var);
        let stays = tree.is_addressable(&tree[id], types)
            && !old_compilers::copies_local_for_address(tree, id, self.input.build)
            && !(self.has(OrderFeature::CopiesRegistersForAddress)
                && tree.variable_around(id, types).is_some_and(in_registers));
        stays || tree[id].constant().is_some()
    }

    /// Prepares the operand of a conversion to an interface. Words, strings and slices are passed by value, and
    /// everything else by address (`dataWordFuncName` in `walk/convert.go`).
    pub(super) fn interface_operand(&mut self, id: ExprId) -> ExprId {
        let ty = self.tree[id].ty;
        let (types, build) = (self.input.types, self.input.build);
        let is_wrapped = matches!(types.shape(ty), Shape::Struct(_) | Shape::Array(..));
        let is_header = types.is_header(ty) && !(is_wrapped && old_compilers::boxes_sole_parts_by_address(build));
        let by_value = !old_compilers::boxes_words_by_address(build) && (types.is_boxed_as_number(ty) || is_header);

        if by_value { id } else { self.with_address(id) }
    }

    /// Whether the runtime has a fast variant of the map's operations that takes `key` by value. It has one for
    /// strings, and for keys of 4 or 8 bytes that are compared byte by byte.
    fn is_key_passed_by_value(&self, map: ExprId, key: ExprId) -> bool {
        let (types, ty) = (self.input.types, self.tree[key].ty);
        !old_compilers::passes_keys_by_address(self.input.build)
            && types.layout(types.element(self.tree[map].ty)).size <= LARGEST_FAST_ELEMENT
            && (*types.shape(ty) == Shape::String || matches!(types.layout(ty).size, 4 | 8) && self.is_plain_memory(ty))
    }

    /// Whether the compiler wraps `key` in a conversion to the type that the runtime's fast variant takes, such as from
    /// `int` to `uint64`. Even a variable then no longer counts as a name, and [`Self::cheap`] would copy it.
    pub(super) fn is_key_converted(&self, map: ExprId, key: ExprId) -> bool {
        let (types, expr) = (self.input.types, &self.tree[key]);
        let has_runtime_type =
            expr.shaped.is_none() && matches!(&*types.name(expr.ty), "string" | "uint32" | "uint64" | "unsafe.Pointer");
        self.is_key_passed_by_value(map, key)
            && !has_runtime_type
            && expr.constant().is_none()
            && !matches!(types.shape(expr.ty), Shape::Struct(_) | Shape::Array(..))
    }

    /// Prepares the key of a map operation (`mapKeyTemp`). A small struct or array is passed by value, but goes through
    /// a temporary to be reinterpreted as an integer.
    pub(super) fn map_key(&mut self, map: ExprId, key: ExprId) -> ExprId {
        match self.input.types.shape(self.tree[key].ty) {
            _ if !self.is_key_passed_by_value(map, key) => self.with_address(key),
            Shape::Struct(_) | Shape::Array(..) if self.has_effects => self.copy_to_temporary(key),
            _ => key,
        }
    }

    /// Whether two values of type `ty` are equal exactly when their bytes are. Floats, padding and blank fields rule
    /// that out.
    fn is_plain_memory(&self, ty: Type) -> bool {
        let types = self.input.types;
        match types.shape(ty) {
            Shape::Array(_, element) => self.is_plain_memory(*element),
            Shape::Struct(fields) => {
                fields.iter().map(|field| types.layout(field.ty).size).sum::<u64>() == types.layout(ty).size
                    && fields.iter().all(|field| &*field.name != "_" && self.is_plain_memory(field.ty))
            }
            shape => !matches!(shape, Shape::Float(_) | Shape::String | Shape::Interface(_)),
        }
    }
}
