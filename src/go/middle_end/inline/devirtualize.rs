//! Devirtualization: turns a call of an interface's method into a direct call, where the compiler knows which type the
//! interface holds (`StaticCall` in `devirtualize/devirtualize.go`). Escape analysis can then look into the method.
//!
//! ```go
//! var src Source = Range{3}
//! src.Items() // becomes src.(Range).Items(), which may be inlined
//! ```

use rustc_hash::FxHashSet;

use super::Inliner;
use crate::go::tree::{Callee, Conversion, Dictionary, Expr, ExprId, ExprKind, FuncId, FuncRef, Origin, Source, VarId};
use crate::runtime::InlinerFeature;

/// What is known about the type of the value in an interface.
#[derive(Clone, Copy)]
enum ConcreteType {
    /// No value other than nil has been found so far.
    OnlyNil,
    /// Every value other than nil has the type of this expression.
    SameAs(ExprId),
    Unknown,
}

impl Inliner<'_> {
    /// Devirtualizes every listed call in `func` that can be.
    pub(super) fn devirtualize_all(&mut self, func: FuncId) {
        for call in self.state(func).calls.clone() {
            self.devirtualize(func, call.expr);
        }
    }

    /// Makes `call` in the function `within` a direct call, if it calls a method of an interface whose type is known.
    pub(super) fn devirtualize(&mut self, within: FuncId, call: ExprId) {
        let ExprKind::Call { callee: Callee::Interface(name), args } = &self.tree[call].kind else { return };
        let interface = args[0];
        if matches!(self.tree[within].origin, Origin::DeferWrapper) && self.build.has(InlinerFeature::DeferStaysDynamic)
        {
            return;
        }
        let ConcreteType::SameAs(value) = self.concrete_type(within, interface) else { return };
        let ty = self.tree[value].ty;
        // In generic code the compiler knows only the shape of a type, which does not tell its methods.
        let is_generic = self.tree[value].shaped.is_some() || self.tree[interface].shaped.is_some();
        if is_generic || !self.types.implements(ty, self.tree[interface].ty) {
            return;
        }
        let (name, mut args) = (name.clone(), args.clone());
        let declared = self.methods[&(ty, name.clone())].declared;
        if self.old_skips_devirtualizing(within, call, interface, declared) {
            return;
        }
        let (selection, _) = self.types.method(ty, &name).expect("the type implements the interface");
        let concrete = self.tree.add(Expr::new(ExprKind::Assert { interface, proven: true }, ty, self.tree[call].span));
        args[0] = self.tree.receiver(concrete, &selection.path, declared, self.types);
        let callee = match declared {
            Some(func) => Callee::Static(FuncRef { func, dictionary: Dictionary::None }),
            // The method belongs to an interface that the type embeds, so the call now goes through that interface.
            None => Callee::Interface(name),
        };
        self.overwrite(call, ExprKind::Call { callee, args });
    }

    /// What the compiler knows about the type in `interface`, which is an expression of the function `within`.
    fn concrete_type(&self, within: FuncId, interface: ExprId) -> ConcreteType {
        if self.build.has(InlinerFeature::TracksConcreteTypes) {
            return self.type_in_expr(interface, &mut FxHashSet::default());
        }
        match self.static_values(within).value(interface) {
            Some(ExprKind::Convert { how: Conversion::ToInterface, operand, .. }) => ConcreteType::SameAs(*operand),
            _ => ConcreteType::Unknown,
        }
    }

    /// The type that the value of `id` has at run time (`concreteType` in `devirtualize/devirtualize.go`). `seen` has
    /// the variables that this search has already looked at.
    fn type_in_expr(&self, id: ExprId, seen: &mut FxHashSet<VarId>) -> ConcreteType {
        match &self.tree[id].kind {
            _ if !self.types.shape(self.tree[id].ty).is_interface() => ConcreteType::SameAs(id),
            ExprKind::Convert { operand: inner, .. } | ExprKind::Sequence { value: inner, .. } => {
                self.type_in_expr(*inner, seen)
            }
            ExprKind::Assert { interface, .. } if self.tree[id].shaped.is_none() => self.type_in_expr(*interface, seen),
            ExprKind::Inlined { results, .. } => self.type_in_variable(results[0], seen),
            ExprKind::Var(var) => self.type_in_variable(*var, seen),
            _ => ConcreteType::Unknown,
        }
    }

    /// The type that all the values which are assigned to the interface variable `var` have in common.
    fn type_in_variable(&self, var: VarId, seen: &mut FxHashSet<VarId>) -> ConcreteType {
        let Some(sources) = self.found.usages.sources(self.tree, var) else { return ConcreteType::Unknown };
        // A second visit, as in `a = b; b = a`, can find no type that the first visit does not.
        if !seen.insert(var) {
            return ConcreteType::OnlyNil;
        }
        let type_of = |id: ExprId| (self.tree[id].ty, self.tree[id].shaped);
        let mut common = ConcreteType::OnlyNil;
        for source in sources {
            common = match (common, self.type_from_source(*source, seen)) {
                (_, ConcreteType::Unknown) => return ConcreteType::Unknown,
                (ConcreteType::OnlyNil, only) | (only, ConcreteType::OnlyNil) => only,
                (ConcreteType::SameAs(a), ConcreteType::SameAs(b)) if type_of(a) == type_of(b) => common,
                _ => return ConcreteType::Unknown,
            };
        }
        common
    }

    fn type_from_source(&self, source: Source, seen: &mut FxHashSet<VarId>) -> ConcreteType {
        match source {
            Source::Assignment { value, .. } if matches!(self.tree[value].kind, ExprKind::Zero) => {
                ConcreteType::OnlyNil
            }
            Source::Assignment { value, .. } => self.type_in_expr(value, seen),
            Source::Part { values, index } => match &self.tree[values].kind {
                ExprKind::Inlined { results, .. } => self.type_in_variable(results[index], seen),
                ExprKind::Assert { .. } => self.type_in_expr(values, seen),
                _ => ConcreteType::Unknown,
            },
            Source::Range => ConcreteType::Unknown,
        }
    }
}
