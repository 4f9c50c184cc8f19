//! Makes a call of an interface's method direct where the compiler knows what the interface holds (`devirtualize`).
//!
//! ```go
//! var src Source = Range{3}
//! src.Items() // becomes src.(Range).Items(), which may be inlined
//! ```

use rustc_hash::FxHashSet;

use super::Inliner;
use crate::go::tree::{Callee, Conversion, Dictionary, Expr, ExprId, ExprKind, FuncId, FuncRef, Origin, Source, VarId};
use crate::runtime::{FrontEndFeature, InlinerFeature, ToolchainFeature};

/// What an interface is known to hold.
#[derive(Clone, Copy)]
enum Held {
    /// Nothing but nil so far.
    Nothing,
    /// A value of the type of this expression.
    Like(ExprId),
    Unknown,
}

impl Inliner<'_> {
    pub(super) fn devirtualize(&mut self, within: FuncId, call: ExprId) {
        let ExprKind::Call { callee: Callee::Interface(name), args } = &self.tree[call].kind else { return };
        let interface = args[0];
        if matches!(self.tree[within].origin, Origin::DeferWrapper)
            && self.build.has(InlinerFeature::DeferStaysDynamic)
            && !self.build.has(FrontEndFeature::WrapsDeferBeforeInlining)
        {
            return;
        }
        let held = match self.static_values(within).value(interface) {
            _ if self.build.has(InlinerFeature::TracksConcreteTypes) => {
                self.held_by(interface, &mut FxHashSet::default())
            }
            Some(ExprKind::Convert { how: Conversion::ToInterface, operand, .. }) => Held::Like(*operand),
            _ => Held::Unknown,
        };
        // In generic code the type is only a shape.
        let Held::Like(example) = held else { return };
        let ty = self.tree[example].ty;
        if self.tree[example].shaped.or(self.tree[interface].shaped).is_some()
            || !self.types.implements(ty, self.tree[interface].ty)
        {
            return;
        }
        let (name, mut args) = (name.clone(), args.clone());
        // Older compilers may have passed this call before the code that tells the type came with an inlined one.
        let is_late = self.state(within).is_copy || self.static_values(within).follow(interface).through_result;
        if is_late && !self.build.has(ToolchainFeature::SettledNodes) && !self.outlook.hopes(self.tree[call].span) {
            return;
        }
        let (selection, _) = self.types.method(ty, &name).expect("the type implements the interface");
        let declared = self.methods[&(ty, name.clone())].declared;
        // The first compilers with generics analyse such a wrapper too late, so the call is as opaque as before.
        if declared.is_some_and(|func| matches!(self.tree[func].origin, Origin::Wrapper))
            && !self.build.has(ToolchainFeature::UnifiedCompiler)
        {
            return;
        }
        let concrete = self.tree.add(Expr::new(ExprKind::Assert { interface, proven: true }, ty, self.tree[call].span));
        args[0] = self.tree.receiver(concrete, &selection.path, declared, self.types);
        let callee = declared
            .map_or(Callee::Interface(name), |func| Callee::Static(FuncRef { func, dictionary: Dictionary::None }));
        self.overwrite(call, ExprKind::Call { callee, args });
    }

    fn held_by(&self, id: ExprId, seen: &mut FxHashSet<VarId>) -> Held {
        match &self.tree[id].kind {
            _ if !self.types.shape(self.tree[id].ty).is_interface() => Held::Like(id),
            ExprKind::Convert { operand: inner, .. } | ExprKind::Sequence { value: inner, .. } => {
                self.held_by(*inner, seen)
            }
            ExprKind::Assert { interface, .. } if self.tree[id].shaped.is_none() => self.held_by(*interface, seen),
            ExprKind::Inlined { results, .. } => self.held_in(results[0], seen),
            ExprKind::Var(var) => self.held_in(*var, seen),
            _ => Held::Unknown,
        }
    }

    fn held_in(&self, var: VarId, seen: &mut FxHashSet<VarId>) -> Held {
        let Some(sources) = self.found.usages.sources(self.tree, var) else { return Held::Unknown };
        if !seen.insert(var) {
            return Held::Nothing;
        }
        sources.iter().fold(Held::Nothing, |so_far, source| {
            let held = match *source {
                _ if matches!(so_far, Held::Unknown) => Held::Unknown,
                Source::Assignment { value, .. } if matches!(self.tree[value].kind, ExprKind::Zero) => Held::Nothing,
                Source::Assignment { value, .. } => self.held_by(value, seen),
                Source::Part { values, index } => match &self.tree[values].kind {
                    ExprKind::Inlined { results, .. } => self.held_in(results[index], seen),
                    ExprKind::Assert { .. } => self.held_by(values, seen),
                    _ => Held::Unknown,
                },
                Source::Range => Held::Unknown,
            };
            let type_of = |id: ExprId| (self.tree[id].ty, self.tree[id].shaped);
            match (so_far, held) {
                (Held::Nothing, only) | (only, Held::Nothing) => only,
                (Held::Like(a), Held::Like(b)) if type_of(a) == type_of(b) => so_far,
                _ => Held::Unknown,
            }
        })
    }
}
