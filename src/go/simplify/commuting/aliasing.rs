//! Records which memory a loop reads and writes, and finds whether one iteration can see another's writes.

use super::{Analysis, OrderMayMatter, Result, require};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{ExprId, ExprKind, VarId};
use crate::go::types::{Shape, Type};

/// A set of memory locations that the analysis does not tell apart. Apart from variables, it goes by type alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum AliasClass {
    /// A variable from outside the loop, with all its fields and array elements.
    Variable(VarId),
    /// Every value of this underlying type that a pointer or a slice leads to. `None` stands for values of all types.
    Memory(Option<Type>),
    /// Every entry of every map with this underlying type.
    Entry(Type),
    /// The entry for the iteration's own key, in every map with this underlying type.
    OwnEntry(Type),
}

impl AliasClass {
    /// Whether an access to `self` in one iteration and an access to `other` in another may touch the same memory.
    fn may_overlap(self, other: Self) -> bool {
        match (self, other) {
            (Self::Memory(None), Self::Memory(_)) | (Self::Memory(_), Self::Memory(None)) => true,
            (Self::OwnEntry(_), Self::OwnEntry(_)) => false,
            (Self::Entry(a) | Self::OwnEntry(a), Self::Entry(b) | Self::OwnEntry(b)) => a == b,
            _ => self == other,
        }
    }
}

/// A kind of write. Writes of the same kind to the same memory give the same result in any order.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// `x op= v` on integers, where the operator is commutative and associative.
    Operation(BinaryOp),
    /// `x = min(x, v)`.
    Minimum,
    /// `x = max(x, v)`.
    Maximum,
    /// `s = append(s, v)` or `s[i] = v; i++`. The result is the same once it is sorted, which the evaluator insists on.
    Append,
    /// `x = c`, where `c` is this constant.
    Constant(ExprId),
    /// `m[k] = v`. The evaluator checks that no iteration replaces the value of another.
    SetEntry,
}

impl Analysis<'_> {
    /// Whether something that the loop writes may also be read by it, or written as a part of another alias class.
    pub(super) fn has_conflict(&self) -> bool {
        self.writes.keys().any(|written| {
            let other_writes = self.writes.keys().filter(|other| *other != written);
            self.reads.iter().chain(other_writes).any(|other| written.may_overlap(*other))
        })
    }

    /// Whether `target` is `_` or belongs to one iteration, so that no other iteration can see a write to it.
    pub(super) fn is_local(&self, target: ExprId) -> bool {
        self.tree[target].is_blank()
            || self.tree.variable_around(target, self.types).is_some_and(|var| self.locals.contains(&var))
    }

    /// The alias class of a value of type `ty` behind a pointer or in a slice. A struct or an array contains values of
    /// other types, so it may overlap anything.
    pub(super) fn memory(&self, ty: Type) -> AliasClass {
        let ty = self.types.underlying(ty);
        match self.types.shape(ty) {
            Shape::Struct(_) | Shape::Array(..) => AliasClass::Memory(None),
            _ => AliasClass::Memory(Some(ty)),
        }
    }

    /// The alias class of `map[key]`. It also records what evaluating `map` and `key` reads.
    pub(super) fn entry(&mut self, map: ExprId, key: ExprId) -> Result<AliasClass> {
        // A key that is not a number or a string may hold an interface whose value can't be hashed.
        self.may_panic |= !self.types.shape(self.tree[key].ty).is_ordered();
        self.expr(map)?;
        self.expr(key)?;
        let ty = self.types.underlying(self.tree[map].ty);
        let is_own_key = self.key.is_some() && self.tree[key].var() == self.key;
        Ok(if is_own_key { AliasClass::OwnEntry(ty) } else { AliasClass::Entry(ty) })
    }

    /// The alias classes that an access touches, if it is to `id` or to a part of `id`, and has the type `ty`. There
    /// are none for a local variable. It also records what the operands read, such as `s` and `i` in `s[i]`.
    pub(super) fn alias_classes(&mut self, id: ExprId, ty: Type) -> Result<Vec<AliasClass>> {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::Var(var) if self.locals.contains(&var) => Ok(Vec::new()),
            ExprKind::Var(var) if self.addressed.contains(&var) => Ok(vec![AliasClass::Variable(var), self.memory(ty)]),
            ExprKind::Var(var) => Ok(vec![AliasClass::Variable(var)]),
            ExprKind::Field { base, .. } => self.alias_classes(base, ty),
            ExprKind::MapIndex { map, key } => Ok(vec![self.entry(map, key)?]),
            ExprKind::Index { base, index } if self.types.shape(tree[base].ty).is_array() => {
                self.may_panic = true;
                self.expr(index)?;
                self.alias_classes(base, ty)
            }
            ExprKind::Index { .. } | ExprKind::Deref { .. } | ExprKind::PointerField { .. } => {
                self.may_panic = true;
                self.children(id)?;
                Ok(vec![self.memory(ty)])
            }
            _ => {
                self.expr(id)?;
                Ok(Vec::new())
            }
        }
    }

    /// Records an assignment to `target`. `change` is `None` for an assignment whose order matters, which only a local
    /// variable or the iteration's own entry may get.
    pub(super) fn write(&mut self, target: ExprId, change: Option<Change>) -> Result {
        // Once the key variable is assigned to, `m[k]` is no longer the iteration's own entry.
        require(self.key.is_none() || self.tree.variable_around(target, self.types) != self.key)?;
        for class in self.alias_classes(target, self.tree[target].ty)? {
            self.write_class(class, change)?;
        }
        Ok(())
    }

    /// Records a write to `class`, and gives up if the loop also writes to it with another kind of change.
    pub(super) fn write_class(&mut self, class: AliasClass, change: Option<Change>) -> Result {
        self.writes_without_exit += 1;
        let change = match class {
            // No other iteration touches this entry, so all changes to it count as one kind.
            AliasClass::OwnEntry(_) => {
                self.effects.needs_distinct_keys = true;
                Change::SetEntry
            }
            AliasClass::Entry(map) => {
                require(!self.has_distinguishable_equal_keys(map))?;
                self.effects.writes_other_keys = true;
                self.effects.sets_other_keys |= matches!(change, Some(Change::SetEntry));
                change.ok_or(OrderMayMatter)?
            }
            AliasClass::Variable(_) | AliasClass::Memory(_) => change.ok_or(OrderMayMatter)?,
        };
        let first = *self.writes.entry(class).or_insert(change);
        require(match (first, change) {
            (Change::Operation(a), Change::Operation(b)) => a == b,
            (Change::Constant(a), Change::Constant(b)) => self.tree.is_same(a, b),
            _ => std::mem::discriminant(&first) == std::mem::discriminant(&change),
        })
    }

    /// Whether two keys of this map type may be equal and yet differ, as the floats 0 and -0 do. The map keeps
    /// whichever was written last, so the order of the writes shows.
    fn has_distinguishable_equal_keys(&self, map: Type) -> bool {
        let Shape::Map(key, _) = *self.types.shape(map) else { return false };
        !self.types.layout(key).bitwise && !self.types.shape(key).is_string()
    }
}
