//! Finds the loops whose turns have the same result in any order, so that a map of any size can be ranged over.
//!
//! ```go
//! for k, v := range m { sum += v; seen[k] = true; keys = append(keys, k) }
//! ```
//!
//! Outside its own variables, a turn may only add to what no turn reads. `eval/values/map_order.rs` checks the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::go::library::{Attributes, Panics};
use crate::go::syntax::BinaryOp;
use crate::go::tree::{
    Builtin, Callee, Conversion, Effects, ExprId, ExprKind, FuncId, IterationOrder, Label, Moment, Node, Origin, Stmt,
    StmtId, Sugar, Tree, VarId,
};
use crate::go::types::{Shape, Type, Types};

/// A loop that takes more, with the functions that it calls, is not looked into.
const MOST_NODES: usize = 1_000;

pub(super) fn mark(tree: &mut Tree, types: &Types) {
    let is_over_map = |stmt: &Stmt| matches!(stmt, Stmt::Range(range) if types.shape(tree[range.over].ty).is_map());
    if !tree.stmts.iter().any(is_over_map) {
        return;
    }
    let places = tree
        .exprs
        .iter()
        .filter_map(|expr| if let ExprKind::Address { place } = expr.kind { Some(place) } else { None });
    let (addressed, mut relays) = (places.filter_map(|place| tree.variable_around(place, types)).collect(), false);
    for id in (0..tree.stmts.len() as u32).map(StmtId) {
        let Stmt::Range(range) = &tree[id] else { continue };
        if !matches!(types.shape(tree[range.over].ty), Shape::Map(..) | Shape::Func(_)) {
            continue;
        }
        let is_library = tree[range.over].span == Default::default() && types.shape(tree[range.over].ty).is_map();
        let key = range.key.and_then(|key| tree[key].var());
        let assigns_outside =
            range.defines.is_empty() && range.key.into_iter().chain(range.value).any(|target| !tree[target].is_blank());
        let effects = Survey::new(tree, types, &addressed, key, &range.defines, Some(range.label))
            .effects(&range.body)
            .filter(|_| !assigns_outside);
        let Stmt::Range(range) = &mut tree[id] else { unreachable!("it was one") };
        range.iteration_order = if is_library {
            IterationOrder::UpToCallee
        } else {
            effects.map_or(IterationOrder::MayMatter, IterationOrder::Commutes)
        };
        relays |= is_library;
    }
    for func in (0..tree.functions.len() as u32).map(FuncId).filter(|_| relays) {
        let mut survey = Survey::new(tree, types, &addressed, None, &[], None);
        let only_searches = matches!(tree[func].origin, Origin::FuncLiteral)
            && survey.function(func).is_some()
            && survey.writes.is_empty()
            && !survey.may_panic;
        let reads_maps = survey.reads.iter().any(|place| matches!(place, Place::Entry(_) | Place::OwnEntry(_)));
        tree[func].effects = (only_searches && !reads_maps).then_some(Effects { only_searches, ..Effects::default() });
    }
}

/// All that may be one place in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Variable(VarId),
    /// Whatever of this type a pointer or a slice leads to. With none, of any type.
    Memory(Option<Type>),
    /// Of a map with this underlying type: any entry, or that of the turn's key.
    Entry(Type),
    OwnEntry(Type),
}

/// Changes of one kind can come in any order.
#[derive(Clone, Copy)]
enum Change {
    Operation(BinaryOp),
    Append,
    /// To this constant.
    Constant(ExprId),
    Set,
}

struct Survey<'a> {
    tree: &'a Tree,
    types: &'a Types,
    addressed: &'a FxHashSet<VarId>,
    key: Option<VarId>,
    label: Option<Label>,
    own: FxHashSet<VarId>,
    labels: Vec<Label>,
    calls: Vec<FuncId>,
    reads: FxHashSet<Place>,
    writes: FxHashMap<Place, Change>,
    exits: usize,
    /// Those that an exit does not follow at once.
    loose_writes: usize,
    may_panic: bool,
    effects: Effects,
    nodes: usize,
}

impl<'a> Survey<'a> {
    fn new(
        tree: &'a Tree,
        types: &'a Types,
        addressed: &'a FxHashSet<VarId>,
        key: Option<VarId>,
        own: &[VarId],
        label: Option<Label>,
    ) -> Self {
        let (labels, calls, reads, writes, exits, loose_writes, may_panic, effects, nodes) = Default::default();
        let (key, own) = (key.filter(|key| !addressed.contains(key)), own.iter().copied().collect());
        Self {
            tree,
            types,
            addressed,
            key,
            label,
            own,
            labels,
            calls,
            reads,
            writes,
            exits,
            loose_writes,
            may_panic,
            effects,
            nodes,
        }
    }

    fn effects(mut self, body: &[StmtId]) -> Option<Effects> {
        self.list(body)?;
        let clash = |a: &Place, b: &Place| match (*a, *b) {
            (Place::Memory(a), Place::Memory(b)) => a.zip(b).is_none_or(|(a, b)| a == b),
            (Place::OwnEntry(_), Place::OwnEntry(_)) => false,
            (Place::Entry(a) | Place::OwnEntry(a), Place::Entry(b) | Place::OwnEntry(b)) => a == b,
            _ => a == b,
        };
        let is_unseen = |written: &Place| {
            !self
                .reads
                .iter()
                .chain(self.writes.keys().filter(|other| *other != written))
                .any(|other| clash(written, other))
        };
        let only_searches = self.loose_writes == 0 && !self.may_panic && self.exits <= 1;
        (self.writes.keys().all(is_unseen) && (self.exits == 0 || only_searches))
            .then_some(Effects { only_searches, ..self.effects })
    }

    fn function(&mut self, func: FuncId) -> Option<()> {
        let function = &self.tree[func];
        (!self.calls.contains(&func)).then(|| self.calls.push(func))?;
        self.own.extend(function.params.iter().chain(&function.results));
        self.list(&function.body)?;
        self.calls.pop().map(drop)
    }

    fn list(&mut self, body: &[StmtId]) -> Option<()> {
        let acting: Vec<_> =
            body.iter().map(|stmt| &self.tree[*stmt]).filter(|stmt| !matches!(stmt, Stmt::Mark(_))).collect();
        let is_constant = |stmt: &&Stmt| matches!(stmt, Stmt::Assign { values, .. } if values.iter().all(|value| self.is_constant(*value)));
        let only_exits =
            acting.split_last().is_some_and(|(last, rest)| self.is_exit(last) && rest.iter().all(is_constant));
        let before = (self.loose_writes, self.effects);
        let mut rest = body
            .iter()
            .copied()
            .filter(|stmt| !self.tree.is_plain_mark(*stmt))
            .collect::<Vec<_>>()
            .into_iter()
            .peekable();
        while let Some(stmt) = rest.next() {
            match rest.peek().and_then(|next| self.filling(stmt, *next)) {
                Some(parts) => rest.next().and(self.fill(parts))?,
                None => self.node(stmt.into())?,
            }
        }
        if only_exits && self.effects == before.1 {
            self.loose_writes = before.0;
        }
        Some(())
    }

    /// The slice, the counter, the target and the value in `s[i] = v; i++`.
    fn filling(&self, first: StmtId, second: StmtId) -> Option<[ExprId; 4]> {
        let tree = self.tree;
        let (Stmt::Assign { targets, values, .. }, &Stmt::Update { op: BinaryOp::Add, target: counter, value: step }) =
            (&tree[first], &tree[second])
        else {
            return None;
        };
        let (&[target], &[value], &ExprKind::Index { base, index }) =
            (&targets[..], &values[..], &tree[targets[0]].kind)
        else {
            return None;
        };
        let is_outer = |id: ExprId| tree[id].var().is_some() && !self.is_own(id);
        let steps_by_one =
            tree[step].constant().and_then(|step| step.to_i128()) == Some(1) && tree[counter].ty == Type::INT;
        (steps_by_one
            && tree.is_same(index, counter)
            && is_outer(counter)
            && is_outer(base)
            && self.types.shape(tree[base].ty).is_slice())
        .then_some([base, counter, target, value])
    }

    fn fill(&mut self, [slice, counter, target, value]: [ExprId; 4]) -> Option<()> {
        self.may_panic = true;
        (!std::mem::replace(&mut self.effects.fills, true)).then_some(())?;
        self.expr(slice).and(self.expr(value)).and(self.write(counter, Some(Change::Append)))?;
        self.change(self.memory(self.tree[target].ty), Some(Change::Append))
    }

    fn is_constant(&self, id: ExprId) -> bool {
        matches!(&self.tree[id].kind, ExprKind::Const(_) | ExprKind::Zero)
    }

    fn is_exit(&self, stmt: &Stmt) -> bool {
        match stmt {
            Stmt::Return(_) => self.calls.is_empty(),
            Stmt::Break(label) => !self.labels.contains(label),
            Stmt::Continue(label) => !self.labels.contains(label) && Some(*label) != self.label,
            _ => false,
        }
    }

    fn children(&mut self, node: impl Into<Node>) -> Option<()> {
        self.tree.children(node).into_iter().try_for_each(|child| self.node(child))
    }

    fn node(&mut self, node: Node) -> Option<()> {
        self.nodes += 1;
        (self.nodes <= MOST_NODES).then_some(())?;
        let id = match node {
            Node::Expr(id) => return self.expr(id),
            Node::Stmt(id) => id,
        };
        let (tree, stmt) = (self.tree, &self.tree[id]);
        self.own.extend(stmt.defines());
        self.exits += usize::from(self.is_exit(stmt));
        match stmt {
            Stmt::Mark(_) => return tree.is_plain_mark(id).then_some(()),
            Stmt::Defer { .. } => return None,
            Stmt::Return(values) if self.calls.is_empty() => {
                return values.iter().all(|value| self.is_constant(*value)).then_some(());
            }
            Stmt::Assign { targets, values, .. } => {
                return targets
                    .iter()
                    .zip(values)
                    .try_for_each(|(target, value)| self.assign(*target, *value, targets.len() == 1));
            }
            Stmt::Update { op, target, value } => {
                self.may_panic |= matches!(op, BinaryOp::Div | BinaryOp::Rem) || op.is_shift();
                return self.expr(*value).and_then(|()| self.write(*target, self.operation(*op, *target)));
            }
            Stmt::If { condition, then, otherwise } => {
                return self
                    .extreme(*condition, then, otherwise)
                    .or_else(|| self.expr(*condition).and(self.list(then)).and(self.list(otherwise)));
            }
            Stmt::For(each) => self.labels.push(each.label),
            Stmt::Switch(switch) => self.labels.push(switch.label),
            Stmt::TypeSwitch(switch) => self.labels.push(switch.label),
            Stmt::Range(range) => {
                let ty = tree[range.over].ty;
                match self.types.shape(ty) {
                    Shape::Func(_) | Shape::Chan(..) => return None,
                    Shape::Map(..) => self.reads.insert(Place::Entry(self.types.underlying(ty))),
                    Shape::Pointer(_) | Shape::Slice(_) => self.reads.insert(self.memory(self.types.element(ty))),
                    _ => false,
                };
                range.key.into_iter().chain(range.value).try_for_each(|target| self.write(target, None))?;
                self.labels.push(range.label);
            }
            Stmt::Declare(_)
            | Stmt::Unpack { .. }
            | Stmt::Eval(_)
            | Stmt::Block(_)
            | Stmt::Breakable { .. }
            | Stmt::Labeled
            | Stmt::Break(_)
            | Stmt::Continue(_)
            | Stmt::Return(_)
            | Stmt::CheckNil { .. }
            | Stmt::MoveToHeap { .. } => {}
        }
        // A loop of its own may never end.
        self.may_panic |= matches!(stmt, Stmt::For(_));
        self.children(id)
    }

    /// Floats round, and strings have an order.
    fn operation(&self, op: BinaryOp, target: ExprId) -> Option<Change> {
        use BinaryOp::{Add, And, Mul, Or, Sub, Xor};
        let commutes =
            matches!(op, Add | Sub | Mul | And | Or | Xor) && self.types.shape(self.tree[target].ty).is_integer();
        commutes.then_some(Change::Operation(if op == Sub { Add } else { op }))
    }

    fn is_totally_ordered(&self, id: ExprId) -> bool {
        matches!(self.types.shape(self.tree[id].ty), Shape::Int(_) | Shape::String)
    }

    /// `if v > most { most = v }`.
    fn extreme(&mut self, condition: ExprId, then: &[StmtId], otherwise: &[StmtId]) -> Option<()> {
        use BinaryOp::{Ge, Gt, Le, Lt};
        let tree = self.tree;
        let acting: Vec<_> = then.iter().filter(|stmt| !tree.is_plain_mark(**stmt)).map(|stmt| &tree[*stmt]).collect();
        let (
            ExprKind::Binary { op: op @ (Gt | Ge | Lt | Le), left, right },
            [Stmt::Assign { targets, values, .. }],
            [],
        ) = (&tree[condition].kind, &acting[..], otherwise)
        else {
            return None;
        };
        let (&[target], &[value]) = (&targets[..], &values[..]) else { return None };
        let is_alike = |a: ExprId, b: ExprId| match (&tree[a].kind, &tree[b].kind) {
            (
                ExprKind::Builtin { builtin: measure @ (Builtin::Len | Builtin::Cap), args: a },
                ExprKind::Builtin { builtin, args: b },
            ) => builtin == measure && tree.is_same(a[0], b[0]),
            _ => tree.is_same(a, b),
        };
        let is_right = [(left, right), (right, left)]
            .into_iter()
            .position(|(a, b)| is_alike(*a, value) && tree.is_same(*b, target))?
            == 0;
        self.is_totally_ordered(target).then(|| self.expr(value))??;
        self.write(target, Some(Change::Operation(if matches!(op, Gt | Ge) == is_right { Gt } else { Lt })))
    }

    fn assign(&mut self, target: ExprId, value: ExprId, is_alone: bool) -> Option<()> {
        let tree = self.tree;
        let is_target = |id: &ExprId| is_alone && tree.is_same(*id, target);
        let (change, operand) = match &tree[value].kind {
            ExprKind::Append { slice, items, spread: false }
                if items.len() == 1 && is_target(slice) && !self.is_own(target) =>
            {
                self.effects.interleaves_growths |=
                    std::mem::replace(&mut self.effects.appends, true) || tree[target].var().is_none();
                (Some(Change::Append), items[0])
            }
            ExprKind::Binary { op, left, right } if is_target(left) && self.operation(*op, target).is_some() => {
                (self.operation(*op, target), *right)
            }
            ExprKind::Builtin { builtin: builtin @ (Builtin::Min | Builtin::Max), args }
                if args.len() == 2 && args.iter().any(is_target) && self.is_totally_ordered(target) =>
            {
                (
                    Some(Change::Operation(if *builtin == Builtin::Max { BinaryOp::Gt } else { BinaryOp::Lt })),
                    args[usize::from(is_target(&args[0]))],
                )
            }
            _ if self.is_constant(value) => (Some(Change::Constant(value)), value),
            _ => (matches!(tree[target].kind, ExprKind::MapIndex { .. }).then_some(Change::Set), value),
        };
        self.expr(operand).and_then(|()| self.write(target, change))
    }

    fn is_own(&self, target: ExprId) -> bool {
        self.tree[target].is_blank()
            || self.tree.variable_around(target, self.types).is_some_and(|var| self.own.contains(&var))
    }

    fn memory(&self, ty: Type) -> Place {
        Place::Memory(
            Some(self.types.underlying(ty))
                .filter(|ty| !matches!(self.types.shape(*ty), Shape::Struct(_) | Shape::Array(..))),
        )
    }

    fn entry(&mut self, map: ExprId, key: ExprId) -> Option<Place> {
        let ty = self.types.underlying(self.tree[map].ty);
        self.may_panic |= !self.types.shape(self.tree[key].ty).is_ordered();
        self.expr(map).and(self.expr(key))?;
        Some(if self.key.is_some() && self.tree[key].var() == self.key {
            Place::OwnEntry(ty)
        } else {
            Place::Entry(ty)
        })
    }

    /// What a value of type `ty` at `id` may be, once the operands are read. Nothing, if it is the turn's own.
    fn places(&mut self, id: ExprId, ty: Type) -> Option<Vec<Place>> {
        let tree = self.tree;
        Some(match tree[id].kind {
            ExprKind::Var(var) => {
                let named = (!self.own.contains(&var)).then_some(Place::Variable(var));
                named
                    .into_iter()
                    .chain(named.filter(|_| self.addressed.contains(&var)).map(|_| self.memory(ty)))
                    .collect()
            }
            ExprKind::Field { base, .. } => self.places(base, ty)?,
            ExprKind::MapIndex { map, key } => vec![self.entry(map, key)?],
            ExprKind::Index { base, index } if self.types.shape(tree[base].ty).is_array() => {
                self.may_panic = true;
                self.expr(index).and_then(|()| self.places(base, ty))?
            }
            ExprKind::Index { .. } | ExprKind::Deref { .. } | ExprKind::PointerField { .. } => {
                self.may_panic = true;
                self.children(id).map(|()| vec![self.memory(ty)])?
            }
            _ => self.expr(id).map(|()| Vec::new())?,
        })
    }

    fn write(&mut self, target: ExprId, change: Option<Change>) -> Option<()> {
        (self.key.is_none() || self.tree.variable_around(target, self.types) != self.key).then_some(())?;
        self.places(target, self.tree[target].ty)?.into_iter().try_for_each(|place| self.change(place, change))
    }

    fn change(&mut self, place: Place, change: Option<Change>) -> Option<()> {
        self.loose_writes += 1;
        self.effects.needs_distinct_keys |= matches!(place, Place::OwnEntry(_));
        self.effects.writes_other_keys |= matches!(place, Place::Entry(_));
        // Of two keys that are equal and yet differ, as 0 and -0 do, the last stays.
        if let Place::Entry(map) = place
            && let Shape::Map(key, _) = *self.types.shape(map)
            && !self.types.layout(key).bitwise
            && !self.types.shape(key).is_string()
        {
            return None;
        }
        let change = if let Place::OwnEntry(_) = place { Change::Set } else { change? };
        self.effects.sets_other_keys |= matches!((place, change), (Place::Entry(_), Change::Set));
        let is_alike = match (*self.writes.entry(place).or_insert(change), change) {
            (Change::Operation(a), Change::Operation(b)) => a == b,
            (Change::Constant(a), Change::Constant(b)) => self.tree.is_same(a, b),
            (first, next) => std::mem::discriminant(&first) == std::mem::discriminant(&next),
        };
        is_alike.then_some(())
    }

    fn expr(&mut self, id: ExprId) -> Option<()> {
        let (tree, types) = (self.tree, self.types);
        match &tree[id].kind {
            ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::MapIndex { .. }
            | ExprKind::Index { .. }
            | ExprKind::Deref { .. }
            | ExprKind::PointerField { .. } => {
                return self.places(id, tree[id].ty).map(|places| self.reads.extend(places));
            }
            ExprKind::Call { callee: Callee::Static(named), args } => match tree[named.func].routine() {
                Some(routine) => self.library_call(routine.attributes, id, args)?,
                None => self.function(named.func)?,
            },
            ExprKind::Builtin { builtin: Builtin::Delete, args } => {
                let place = self.entry(args[0], args[1]).filter(|place| matches!(place, Place::OwnEntry(_)))?;
                return self.change(place, None);
            }
            ExprKind::Builtin { builtin: Builtin::Len | Builtin::Cap | Builtin::Min | Builtin::Max, args } => {
                let ty = tree[args[0]].ty;
                self.reads.extend(types.shape(ty).is_map().then(|| Place::Entry(types.underlying(ty))));
            }
            ExprKind::Binary { op, left, right } => {
                let divides = matches!(op, BinaryOp::Div | BinaryOp::Rem) || op.is_shift();
                self.may_panic |= divides && !self.is_constant(*right)
                    || !types.shape(tree[*left].ty).is_ordered()
                        && !types.layout(tree[*left].ty).bitwise
                        && !self.is_constant(*right);
            }
            ExprKind::Convert {
                how: Conversion::ToString | Conversion::ToArray | Conversion::ToArrayPointer,
                operand,
                ..
            } if types.shape(tree[*operand].ty).is_slice() => {
                self.may_panic = true;
                self.reads.insert(Place::Memory(None));
            }
            ExprKind::Slice { .. } | ExprKind::Assert { .. } | ExprKind::Make { .. } | ExprKind::MapLiteral { .. } => {
                self.may_panic = true
            }
            // An address could be kept, and a new array's place can hang on its turn.
            ExprKind::Address { .. }
            | ExprKind::Call { .. }
            | ExprKind::Builtin { .. }
            | ExprKind::Append { .. }
            | ExprKind::Closure(_)
            | ExprKind::MethodValue { .. }
            | ExprKind::Sugar(Sugar::Selection { .. })
            | ExprKind::Inlined { .. }
            | ExprKind::ReadTwice { .. } => return None,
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

    fn library_call(&mut self, attributes: Attributes, call: ExprId, args: &[ExprId]) -> Option<()> {
        attributes.is_pure.then_some(())?;
        args.iter().try_for_each(|arg| self.plain_argument(*arg, false))?;
        self.may_panic |= match attributes.panics {
            // Plain arguments hold no interfaces.
            Panics::Never | Panics::WhenComparing => false,
            Panics::OnSomeArguments => true,
        };
        // A function such as `slices.Clone` appends, and the views would list those growths in the map's order.
        let (tree, types) = (self.tree, self.types);
        let gives_slice = types.values(tree[call].ty).into_iter().any(|ty| types.shape(ty).is_slice());
        self.effects.interleaves_growths |= gives_slice && args.iter().any(|arg| types.may_hold_array(tree[*arg].ty));
        Some(())
    }

    /// Notes what a pure library function can read through `arg`, which must be a number, a string, a `bool` or a slice
    /// of those. In an interface it must have no declared type either, since `fmt` would call that type's methods.
    fn plain_argument(&mut self, arg: ExprId, is_in_interface: bool) -> Option<()> {
        let (tree, types) = (self.tree, self.types);
        match &tree[arg].kind {
            ExprKind::Sugar(Sugar::Variadic { elements }) => {
                elements.iter().try_for_each(|element| self.plain_argument(*element, is_in_interface))
            }
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => self.plain_argument(*operand, true),
            _ => {
                let (ty, mut element) = (tree[arg].ty, tree[arg].ty);
                if types.shape(ty).is_slice() {
                    element = types.element(ty);
                    self.reads.insert(self.memory(element));
                }
                let may_have_methods = types.named(ty).or(types.named(element)).is_some();
                (!(types.may_hold_array(element) || is_in_interface && may_have_methods)).then_some(())
            }
        }
    }
}

impl Tree {
    /// One that no claim hangs on.
    fn is_plain_mark(&self, id: StmtId) -> bool {
        matches!(&self[id], Stmt::Mark(mark) if !matches!(mark.moment, Moment::Opens(_) | Moment::Answers(..)))
    }
}
