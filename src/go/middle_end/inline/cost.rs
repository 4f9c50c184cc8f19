//! A function's inlining cost, which is about its number of nodes in the compiler's own tree (`inline/inl.go`).
//!
//! ```go
//! func first(s []int) int { return s[0] } // costs 4: return, the index, s and 0
//! ```

use std::ops::{Add, AddAssign};

use super::Inliner;
use super::verdict::Verdict;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{
    Builtin, Callee, Class, Conversion, Dictionary, Expr, ExprId, ExprKind, FuncId, FuncRef, Node, Origin, Stmt,
    StmtId, Switch,
};
use crate::go::types::{Shape, Type};
use crate::runtime::{Behaviour, InlinerFeature, LanguageFeature, OldFrontEnd, OrderFeature, ToolchainFeature};

pub(in crate::go::middle_end) const BUDGET: u32 = 80;
const CALL: u32 = 57;
const CALL_OF_PARAMETER: u32 = 17;
const LITERAL: u32 = 15;
/// `(*dict)[3]`.
const DICTIONARY_ENTRY: u32 = 4;
/// `&symbol`.
const SYMBOL_ADDRESS: u32 = 2;
/// The declaration and the name in it.
const DECLARATION: u32 = 2;

/// The least and the most that it can be. They are equal from Go 1.21.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost {
    pub(crate) least: u32,
    pub(crate) most: u32,
}

impl Cost {
    /// Of a function that is not inlined, whatever its size.
    pub(crate) const PROHIBITIVE: Self = Self::exactly(1 << 24);

    pub(crate) const fn exactly(cost: u32) -> Self {
        Self { least: cost, most: cost }
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: u32, b: u32| (a + b).min(Self::PROHIBITIVE.most);
        Self { least: sum(self.least, other.least), most: sum(self.most, other.most) }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// What the inliner measures of a function.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Size {
    pub(super) cost: Cost,
    /// Its nodes, free ones too.
    pub(super) nodes: Cost,
}

pub(super) fn measure(inliner: &mut Inliner<'_>, func: FuncId) -> Size {
    let mut meter =
        Meter { inliner, func, own: 0, nodes: 1, blocks: 0, spared: 0, is_unknown: false, extra: Cost::default() };
    meter.body(func);
    let Meter { inliner, own, nodes, blocks, spared, is_unknown, mut extra, .. } = meter;
    let (own, nodes) = (own as u32, nodes as u32);
    if inliner.build.has(ToolchainFeature::SettledNodes) {
        return Size { cost: Cost::exactly(own) + extra, nodes: Cost { least: nodes, most: nodes + blocks } };
    }
    // Older front ends build other trees, which the model knows only this well.
    let blurred = |count: u32| Cost { least: count.saturating_sub(spared) * 2 / 3, most: count * 3 / 2 + 6 };
    let function = &inliner.tree[func];
    let is_unified = inliner.build.has(ToolchainFeature::UnifiedCompiler);
    if function.declares_types && !is_unified
        || function.is_variadic && !inliner.build.has(InlinerFeature::InlinesVariadics)
    {
        extra = Cost::PROHIBITIVE;
    }
    let cost = if (function.shaped || is_unknown) && !is_unified {
        Cost::default().or(Cost::PROHIBITIVE)
    } else {
        blurred(own) + extra
    };
    Size { cost, nodes: blurred(nodes) }
}

/// The nodes of the argument that passes a dictionary.
fn dictionary_nodes(dictionary: Dictionary) -> u32 {
    match dictionary {
        Dictionary::None => 0,
        Dictionary::Static => SYMBOL_ADDRESS,
        Dictionary::Derived => DICTIONARY_ENTRY,
        Dictionary::Captured => 1,
    }
}

struct Meter<'m, 'a> {
    inliner: &'m mut Inliner<'a>,
    func: FuncId,
    /// The cost of the nodes themselves, which a discount can make negative for a while.
    own: i64,
    nodes: i64,
    /// Blocks that may or may not be a node of the compiler's.
    blocks: u32,
    /// Those for the temporaries of several values, which the oldest compilers go without.
    spared: u32,
    /// Whether it has generic code that the first compilers with generics build in their own way.
    is_unknown: bool,
    /// What calls add, and whatever else is not one for a node.
    extra: Cost,
}

impl Meter<'_, '_> {
    fn has(&self, feature: impl Behaviour) -> bool {
        self.inliner.build.has(feature)
    }

    fn expr_at(&self, id: ExprId) -> &Expr {
        &self.inliner.tree[id]
    }

    /// Nodes that cost one each.
    fn count(&mut self, nodes: u32) {
        self.own += i64::from(nodes);
        self.nodes += i64::from(nodes);
    }

    /// Nodes that cost nothing.
    fn free(&mut self, nodes: u32) {
        self.nodes += i64::from(nodes);
    }

    fn forbid_before(&mut self, feature: impl Behaviour) {
        if !self.has(feature) {
            self.extra = Cost::PROHIBITIVE;
        }
    }

    fn body(&mut self, func: FuncId) {
        for at in 0..self.inliner.tree[func].body.len() {
            self.node(self.inliner.tree[func].body[at].into());
        }
    }

    fn node(&mut self, node: Node) {
        let descends = match node {
            Node::Stmt(id) => self.stmt(id),
            Node::Expr(id) => self.expr(id),
        };
        if descends {
            self.inliner.tree.children(node).into_iter().for_each(|child| self.node(child));
        }
    }

    /// Tells whether its parts are still to be measured.
    fn stmt(&mut self, id: StmtId) -> bool {
        let tree = &*self.inliner.tree;
        let declarations = DECLARATION * tree[id].defines().count() as u32;
        match &tree[id] {
            Stmt::Mark(_) => {}
            Stmt::Block(_) => self.blocks += 1,
            // `var x T` also assigns nothing to x.
            Stmt::Declare(_) => self.count(declarations + 2),
            Stmt::Assign { targets, values, .. } => {
                // `a, b = f()` goes through temporaries, which are then forgiven.
                let unpacks = targets.len() > 1 && self.starts_unpacking(values[0]);
                let forgiven = if unpacks { 4 * targets.len() as i64 + 1 } else { 0 };
                self.count(1 + declarations);
                (self.own, self.nodes) = (self.own - forgiven, self.nodes - forgiven);
            }
            Stmt::Unpack { defines, .. } => {
                let nodes = 1 + declarations + defines.len() as u32;
                self.spared +=
                    if !self.has(OldFrontEnd::UnpacksAfterInlining) { 0 } else { nodes + defines.len() as u32 };
                self.count(nodes)
            }
            Stmt::Eval(_) => {}
            Stmt::Update { .. } | Stmt::If { .. } | Stmt::Return(_) | Stmt::Continue(_) => self.count(1),
            Stmt::For(_) | Stmt::Break(_) => {
                self.forbid_before(InlinerFeature::InlinesLoops);
                self.count(1);
            }
            Stmt::Range(_) | Stmt::Labeled => {
                self.forbid_before(InlinerFeature::InlinesRanges);
                self.count(1 + declarations);
            }
            Stmt::Switch(switch) => {
                let (clauses, falls) =
                    (switch.clauses.len(), switch.clauses.iter().filter(|clause| clause.falls_through).count());
                let spared = self.channels_in_interfaces(switch);
                self.count(1 + clauses as u32);
                self.free(falls as u32);
                (self.own, self.nodes) = (self.own - spared, self.nodes - spared);
            }
            Stmt::TypeSwitch(switch) => {
                let switch = switch.clone();
                self.forbid_before(InlinerFeature::InlinesLoops);
                let named = u32::from(switch.clauses.iter().any(|clause| clause.variable.is_some()));
                self.count(2 + named + (1 + named) * switch.clauses.len() as u32);
                self.node(switch.subject.into());
                for clause in &switch.clauses {
                    clause.cases.iter().for_each(|case| self.type_case(*case, switch.subject));
                    clause.body.iter().for_each(|stmt| self.node((*stmt).into()));
                }
                return false;
            }
            Stmt::CheckNil { .. } => self.count(2),
            Stmt::Defer { .. } => {
                self.extra = Cost::PROHIBITIVE;
                self.count(1);
            }
            // An inlined body has a mark before it and a label after it.
            Stmt::Breakable { .. } => self.count(2),
            Stmt::MoveToHeap { .. } => unreachable!("a function is measured before escape analysis"),
        }
        true
    }

    /// How many operands the checker has converted to `any`, in a switch on a channel with an interface among its cases.
    /// The compiler does that only after inlining, so the conversions cost nothing.
    fn channels_in_interfaces(&self, switch: &Switch) -> i64 {
        let (tree, types) = (&*self.inliner.tree, self.inliner.types);
        let converted = |id: &ExprId| match tree[*id].kind {
            ExprKind::Convert { how, operand, implicit: true } if !how.is_free() => Some(tree[operand].ty),
            _ => None,
        };
        let is_on_channel = switch.subject.as_ref().and_then(converted).is_some_and(|ty| types.shape(ty).is_channel());
        if !is_on_channel || !self.has(LanguageFeature::SwitchesCompareChannels) {
            return 0;
        }
        1 + switch.clauses.iter().flat_map(|clause| &clause.cases).filter_map(converted).count() as i64
    }

    fn starts_unpacking(&self, value: ExprId) -> bool {
        match &self.expr_at(value).kind {
            ExprKind::Convert { operand, implicit: true, .. } => self.starts_unpacking(*operand),
            ExprKind::Sequence { first, .. } => {
                matches!(first[..], [only] if matches!(self.inliner.tree[only], Stmt::Unpack { .. }))
            }
            _ => false,
        }
    }

    fn type_operand(&mut self) {
        if self.has(InlinerFeature::FreeTypeOperands) { self.free(1) } else { self.count(1) }
    }

    /// The nodes that fetch the type of `asserted`, if it is an operand when it is looked for in `interface`.
    fn dynamic_type(&self, asserted: ExprId, interface: ExprId) -> Option<u32> {
        let Inliner { tree, types, build, .. } = &*self.inliner;
        let is_derived = tree[asserted].shaped.or(tree[interface].shaped).is_some();
        tree.is_dynamic_assertion(asserted, interface, types, build.target).then_some(if is_derived {
            DICTIONARY_ENTRY
        } else {
            SYMBOL_ADDRESS
        })
    }

    fn type_case(&mut self, case: ExprId, subject: ExprId) {
        match self.dynamic_type(case, subject) {
            _ if self.expr_at(case).ty == Type::NIL => self.count(1),
            Some(fetch) => self.count(1 + fetch),
            None => self.type_operand(),
        }
    }

    fn expr(&mut self, id: ExprId) -> bool {
        let (tree, types) = (&*self.inliner.tree, self.inliner.types);
        let expr = &tree[id];
        match &expr.kind {
            ExprKind::Const(_)
            | ExprKind::Zero
            | ExprKind::Blank
            | ExprKind::Var(_)
            | ExprKind::Field { .. }
            | ExprKind::PointerField { .. }
            | ExprKind::Index { .. }
            | ExprKind::MapIndex { .. }
            | ExprKind::Unary { .. }
            | ExprKind::Logical { .. }
            | ExprKind::CompositeAddress { .. }
            | ExprKind::Append { .. } => self.count(1),
            // A map with no size is given the size 0.
            ExprKind::Make { len, .. } => self.count(1 + u32::from(len.is_none())),
            &ExprKind::Func(named) => {
                self.doubt_generic_value(named.func);
                self.function_name(named);
            }
            &ExprKind::Closure(literal) => self.literal(literal),
            &ExprKind::MethodValue { method, .. } => {
                method.into_iter().for_each(|method| self.doubt_generic_value(method));
                self.forbid_before(InlinerFeature::InlinesLoops);
                self.count(1);
                self.own += 1;
            }
            &ExprKind::Deref { pointer } => match tree[tree.unconverted(pointer)].kind {
                ExprKind::Address { .. } => self.free(1),
                _ => self.count(1),
            },
            // The address of a variable's first field is the variable's own.
            &ExprKind::Address { place } => {
                let is_first = |base: ExprId, owner, index: usize| {
                    tree[base].var().is_some() && types.offsets(owner)[index].bytes == 0
                };
                let same_address = match tree[place].kind {
                    ExprKind::Field { base, index } => is_first(base, tree[base].ty, index),
                    ExprKind::PointerField { pointer, index } => {
                        is_first(pointer, types.element(tree[pointer].ty), index)
                    }
                    _ => false,
                };
                self.count(1);
                self.own -= 2 * i64::from(same_address);
            }
            &ExprKind::Slice { base, low, high, .. } => {
                let from_start = low.is_some_and(|low| tree[low].constant().is_some_and(|low| low.is_zero()));
                let to_end = high.is_some_and(|high| {
                    matches!(&tree[high].kind, ExprKind::Builtin { builtin: Builtin::Len, args }
                        if tree[base].var().is_some() && tree[args[0]].var() == tree[base].var())
                });
                self.count(1);
                if self.has(InlinerFeature::FreeSliceBounds) {
                    self.own -= i64::from(from_start) + 2 * i64::from(to_end);
                }
            }
            // A chain of concatenations is one node.
            &ExprKind::Binary { left, right, .. } => {
                let joins = |id: ExprId| {
                    matches!(tree[id].kind, ExprKind::Binary { op: BinaryOp::Add, .. })
                        && types.shape(tree[id].ty).is_string()
                };
                let merged = if joins(id) { i64::from(joins(left)) + i64::from(joins(right)) } else { 0 };
                (self.own, self.nodes) = (self.own + 1 - merged, self.nodes + 1 - merged);
            }
            ExprKind::Convert { how, .. } if how.is_free() => self.free(1),
            ExprKind::Convert { .. } => self.count(1),
            // The assertion that makes a call direct names its type, and has no operands for it.
            ExprKind::Assert { proven: true, .. } if self.has(ToolchainFeature::SettledNodes) => self.count(1),
            &ExprKind::Assert { interface, .. } => {
                let source = if tree[interface].shaped.is_some() { DICTIONARY_ENTRY } else { SYMBOL_ADDRESS };
                self.count(1 + self.dynamic_type(id, interface).map_or(0, |fetch| source + fetch));
            }
            ExprKind::Composite { elements } => {
                let shape = types.shape(expr.ty);
                let keys = match shape {
                    Shape::Struct(_) => elements.len(),
                    _ => 2 * elements.iter().filter(|element| element.keyed).count(),
                };
                self.count(1 + keys as u32);
                self.own += i64::from(shape.is_slice());
            }
            ExprKind::MapLiteral { entries } => self.count(1 + entries.len() as u32),
            ExprKind::New if expr.shaped.is_some() => self.count(2 + DICTIONARY_ENTRY),
            ExprKind::New => {
                self.count(1);
                self.type_operand();
            }
            ExprKind::Call { callee, .. } => self.call(id, callee.clone()),
            ExprKind::Builtin { builtin, args } => {
                let boxes = |arg: ExprId| {
                    matches!(
                        tree[arg].kind,
                        ExprKind::Convert {
                            how: Conversion::ToInterface | Conversion::BetweenInterfaces,
                            implicit: true,
                            ..
                        }
                    )
                };
                match builtin {
                    Builtin::Panic => {
                        self.own += i64::from(!boxes(args[0]));
                        self.forbid_before(InlinerFeature::InlinesPanics);
                    }
                    Builtin::Recover => self.extra = Cost::PROHIBITIVE,
                    Builtin::DeferFrame => {
                        self.count(1);
                        self.extra += if self.has(InlinerFeature::RangeDefersStay) {
                            Cost::PROHIBITIVE
                        } else {
                            Cost::exactly(CALL)
                        };
                    }
                    Builtin::PanicRangeState => {
                        self.count(1);
                        self.extra += Cost::exactly(if self.has(InlinerFeature::CheapRangeFaults) { 0 } else { CALL });
                    }
                    // A `select` has none of the nodes that make a `switch` of it here.
                    Builtin::Select { .. } => {
                        self.own -= 1 + args.len() as i64;
                        self.forbid_before(InlinerFeature::InlinesSelects);
                    }
                    // With two targets, the temporaries are not forgiven.
                    Builtin::ReceiveCase { comma_ok } => self.own += 9 * i64::from(*comma_ok) - 7,
                    // Older compilers put a `*` before a pointer to an array, though they never evaluate it. Like any
                    // other, it is free before a `&`.
                    Builtin::Len | Builtin::Cap => {
                        let is_pointer = types.shape(tree[args[0]].ty).is_pointer();
                        let nodes = u32::from(is_pointer && !self.has(OrderFeature::LenFollowsPointers));
                        match tree[tree.unconverted(args[0])].kind {
                            ExprKind::Address { .. } => self.free(nodes),
                            _ => self.count(nodes),
                        }
                    }
                    Builtin::Copy
                    | Builtin::Clear
                    | Builtin::Delete
                    | Builtin::Min
                    | Builtin::Max
                    | Builtin::Print
                    | Builtin::Println
                    | Builtin::SliceData
                    | Builtin::StringData
                    | Builtin::UnsafeSlice
                    | Builtin::UnsafeString
                    | Builtin::UnsafeAdd
                    | Builtin::Send
                    | Builtin::Receive
                    | Builtin::Close
                    | Builtin::SendCase => {}
                }
                self.count(1);
            }
            ExprKind::Sequence { .. } => self.blocks += 1,
            ExprKind::Inlined { results, .. } => self.inlined_call(id, results.len() as u32),
            ExprKind::ReadTwice { .. } | ExprKind::Sugar(_) => {
                unreachable!("a function is measured after it is simplified and before it is ordered")
            }
        }
        true
    }

    /// Only a literal that is measured when it is called can have inlined calls in it by then. Such a call costs the
    /// nodes that `unifiedInlineCall` in `noder/reader.go` has made of it.
    fn inlined_call(&mut self, call: ExprId, results: u32) {
        self.count(1 + results);
        if let Some(ExprKind::Call { callee: Callee::Static(named), .. }) = self.inliner.before_inlining(call)
            && named.dictionary != Dictionary::None
        {
            // The dictionary is one more parameter to declare and assign.
            self.count(DECLARATION + 1 + dictionary_nodes(named.dictionary));
        }
    }

    /// The first compilers with generics make a literal of such a function, whose cost the model does not know.
    fn doubt_generic_value(&mut self, func: FuncId) {
        self.is_unknown |= matches!(self.inliner.tree[func].origin, Origin::Wrapper);
    }

    /// A method is named by its type and selector, which are free.
    fn function_name(&mut self, named: FuncRef) {
        if self.inliner.tree[named.func].is_method {
            self.free(2)
        } else {
            self.count(1)
        }
        self.count(dictionary_nodes(named.dictionary));
    }

    fn literal(&mut self, literal: FuncId) {
        self.forbid_before(InlinerFeature::InlinesLiteralMakers);
        self.count(1);
        self.extra += Cost::exactly(LITERAL);
        let tree = &*self.inliner.tree;
        if matches!(tree[literal].origin, Origin::Curried) {
            // It saves a dictionary, or the address of a method in one.
            let is_method = tree.any(tree[literal].body[0], &|expr| {
                matches!(expr.kind, ExprKind::Call { callee: Callee::Constraint(_), .. })
            });
            self.count(DECLARATION + 2 + DICTIONARY_ENTRY + u32::from(is_method));
        }
        if !self.has(InlinerFeature::FreeLiteralBodies) {
            let outer = (self.nodes, std::mem::replace(&mut self.func, literal));
            self.body(literal);
            (self.nodes, self.func) = outer;
        }
    }

    fn call(&mut self, call: ExprId, callee: Callee) {
        let mut real = Cost::exactly(CALL);
        self.count(1);
        match callee {
            Callee::Static(named) => self.function_name(named),
            Callee::Interface(_) => self.count(1),
            Callee::Constraint(_) if matches!(self.inliner.tree[self.func].origin, Origin::Curried) => {
                self.count(1);
                real = self.call_of_parameter();
            }
            Callee::Constraint(_) => self.count(1 + DICTIONARY_ENTRY),
            Callee::Value(function) => {
                let tree = &*self.inliner.tree;
                if tree[function]
                    .var()
                    .is_some_and(|var| tree[var].class == Class::Parameter || tree[self.func].captures.contains(&var))
                {
                    real = self.call_of_parameter();
                }
            }
        }
        if !self.has(InlinerFeature::InlinesCallers) {
            real = Cost::PROHIBITIVE;
        }
        // The model keeps an inlined library function as a call, so it has no count of the nodes that bind it.
        if self.inliner.found.inlined_opaque_calls.contains(&call) {
            self.extra += Cost::default().or(Cost::PROHIBITIVE);
        }
        let repeats = self.inliner.repeating_calls.contains(&call);
        let Some(target) = self.inliner.callee(self.func, call).filter(|_| !repeats) else { return self.extra += real };
        let (body, verdict) = self.inliner.weigh(target, self.func);
        self.extra += match verdict {
            Verdict::Always => body,
            Verdict::Never => real,
            Verdict::Unsure => Cost { most: body.most.min(BUDGET), ..body }.or(real),
        };
    }

    fn call_of_parameter(&self) -> Cost {
        Cost::exactly(if self.has(InlinerFeature::CheapParameterCalls) { CALL_OF_PARAMETER } else { CALL })
    }
}
