//! Records what the expressions in a loop read, and whether they can panic.

use super::aliasing::AliasClass;
use super::{Analysis, OrderMayMatter, Result, require};
use crate::go::library::{Attributes, Panics};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{Builtin, Callee, Conversion, ExprId, ExprKind, Sugar};

impl Analysis<'_> {
    /// Whether `id` is a constant or a zero value such as `nil`.
    pub(super) fn is_constant(&self, id: ExprId) -> bool {
        matches!(&self.tree[id].kind, ExprKind::Const(_) | ExprKind::Zero)
    }

    pub(super) fn expr(&mut self, id: ExprId) -> Result {
        let (tree, types) = (self.tree, self.types);
        match &tree[id].kind {
            ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::MapIndex { .. }
            | ExprKind::Index { .. }
            | ExprKind::Deref { .. }
            | ExprKind::PointerField { .. } => {
                let classes = self.alias_classes(id, tree[id].ty)?;
                self.reads.extend(classes);
                return Ok(());
            }
            ExprKind::Call { callee: Callee::Static(named), args } => match tree[named.func].routine() {
                Some(routine) => self.library_call(routine.attributes, id, args)?,
                None => self.function(named.func)?,
            },
            // Deleting another entry than the iteration's own could keep the loop from visiting it.
            ExprKind::Builtin { builtin: Builtin::Delete, args } => {
                let entry = self.entry(args[0], args[1])?;
                require(matches!(entry, AliasClass::OwnEntry(_)))?;
                return self.write_class(entry, None);
            }
            ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap | Builtin::Min | Builtin::Max, args } => {
                // The length of a map depends on all its entries.
                let ty = tree[args[0]].ty;
                if types.shape(ty).is_map() {
                    self.reads.insert(AliasClass::Entry(types.underlying(ty)));
                }
            }
            ExprKind::Binary { op, left, right } => {
                let checks_right = matches!(op, BinaryOp::Div | BinaryOp::Rem) || op.is_shift();
                let ty = tree[*left].ty;
                let may_compare_interfaces = !types.shape(ty).is_ordered() && !types.layout(ty).bitwise;
                self.may_panic |= (checks_right || may_compare_interfaces) && !self.is_constant(*right);
            }
            ExprKind::Convert {
                how: Conversion::ToString | Conversion::ToArray | Conversion::ToArrayPointer,
                operand,
                ..
            } if types.shape(tree[*operand].ty).is_slice() => {
                self.may_panic = true;
                self.reads.insert(AliasClass::Memory(None));
            }
            ExprKind::Slice { .. } | ExprKind::Assert { .. } | ExprKind::Make { .. } | ExprKind::MapLiteral { .. } => {
                self.may_panic = true
            }
            // The analysis does not follow these. An address or a closure could let a local variable outlive its
            // iteration, and whether an append gets a stack buffer can depend on which iteration runs it first.
            ExprKind::Address { .. }
            | ExprKind::Call { .. }
            | ExprKind::Builtin { .. }
            | ExprKind::Append { .. }
            | ExprKind::Closure(_)
            | ExprKind::MethodValue { .. }
            | ExprKind::Sugar(Sugar::Selection { .. })
            | ExprKind::Inlined { .. }
            | ExprKind::ReadTwice { .. } => return Err(OrderMayMatter),
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Func(_)
            | ExprKind::Unary { .. }
            | ExprKind::Logical { .. }
            | ExprKind::Convert { .. }
            | ExprKind::Composite { .. }
            | ExprKind::CompositeAddress { .. }
            | ExprKind::New
            | ExprKind::Sequence { .. }
            | ExprKind::Sugar(_) => {}
        }
        self.children(id)
    }

    /// Records a call of a library function, which must be pure and get only [plain arguments](Self::plain_argument).
    fn library_call(&mut self, attributes: Attributes, call: ExprId, args: &[ExprId]) -> Result {
        require(attributes.is_pure)?;
        for arg in args {
            self.plain_argument(*arg, false)?;
        }
        self.may_panic |= match attributes.panics {
            // A comparison panics only for an interface, and plain arguments hold none.
            Panics::Never | Panics::WhenComparing => false,
            Panics::OnSomeArguments => true,
        };
        // A function such as `slices.Clone` appends, and the views would list those growths in the map's order.
        let (tree, types) = (self.tree, self.types);
        let gives_slice = types.values(tree[call].ty).into_iter().any(|ty| types.shape(ty).is_slice());
        self.effects.interleaves_growths |= gives_slice && args.iter().any(|arg| types.may_hold_array(tree[*arg].ty));
        Ok(())
    }

    /// Records what a pure library function can read through `arg`, which must be a number, a string, a `bool` or a
    /// slice of those. In an interface it must not have a declared type either, since `fmt` would call that type's
    /// methods.
    fn plain_argument(&mut self, arg: ExprId, is_in_interface: bool) -> Result {
        let (tree, types) = (self.tree, self.types);
        match &tree[arg].kind {
            ExprKind::Sugar(Sugar::Variadic { elements }) => {
                for element in elements {
                    self.plain_argument(*element, is_in_interface)?;
                }
                Ok(())
            }
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => self.plain_argument(*operand, true),
            _ => {
                let ty = tree[arg].ty;
                let mut element = ty;
                if types.shape(ty).is_slice() {
                    element = types.element(ty);
                    self.reads.insert(self.memory(element));
                }
                require(!types.may_hold_array(element))?;
                let may_have_methods = types.named(ty).is_some() || types.named(element).is_some();
                require(!(is_in_interface && may_have_methods))
            }
        }
    }
}
