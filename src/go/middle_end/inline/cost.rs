//! Measures a function: works out its inlining cost (`hairyVisitor.doNode` in `inline/inl.go`).
//!
//! The cost is about the number of nodes in the real compiler's tree, which is not quite the model's tree. So each kind
//! of node here counts the nodes that the compiler has for it, and then applies the compiler's discounts and
//! surcharges. A call adds the cost of its callee if it will be inlined, and 57 if it will not.
//!
//! ```go
//! func first(s []int) int { return s[0] }     // costs 4: the return, the index expression, s and 0
//! func head(s []int) int { return first(s) }  // costs 8: the return, the call, first and s, and 4 for first's body
//! ```
//!
//! To compare with real Go, `go build -gcflags=-m=2` prints each function's cost.

use super::Inliner;
use super::budget::BUDGET;
use super::old_compilers::OldCounts;
use crate::go::syntax::BinaryOp;
use crate::go::tree::{
    Builtin, Callee, Class, Conversion, Dictionary, ExprId, ExprKind, FuncId, FuncRef, Node, Origin, Stmt, StmtId,
    Switch,
};
use crate::go::types::{Shape, Type};
use crate::go::uncertainty::{Bounds, Ternary};
use crate::runtime::{Behaviour, InlinerFeature, LanguageFeature, OldInliner, OrderFeature};

/// An inlining cost. From Go 1.21 its two bounds are nearly always equal.
pub(in crate::go::middle_end) type Cost = Bounds;

/// The cost of a function that is never inlined, however small it is, such as a function with a `defer`.
pub(in crate::go::middle_end) const PROHIBITIVE: Cost = Cost::exactly(Cost::INFINITE);
/// A cost about which the model knows nothing.
pub(super) const UNKNOWN: Cost = Cost { least: 0, most: Cost::INFINITE };

/// The surcharge for a call that is not inlined (`inlineExtraCallCost`).
const CALL: u32 = 57;
/// From Go 1.24, the surcharge for a call of a parameter or a captured variable (`inlineParamCallCost`).
const CALL_OF_PARAMETER: u32 = 17;
/// The surcharge for a function literal.
const FUNC_LITERAL: u32 = 15;
/// The nodes of `(*dict)[3]`, with which generic code reads an entry of its dictionary.
const DICTIONARY_ENTRY: u32 = 4;
/// The nodes of `&symbol`, the address of a constant dictionary or type descriptor.
pub(super) const SYMBOL_ADDRESS: u32 = 2;
/// The nodes that declare a variable: the declaration, and the name in it.
const DECLARATION: u32 = 2;
/// The nodes of an assignment to one variable, apart from the value: the assignment, and the variable's name.
const ASSIGNMENT: u32 = 2;
/// The nodes that the model has for `case v := <-channel` in a `select` and the compiler has not. They are the
/// [`Builtin::ReceiveCase`], the definition of a temporary that saves the channel, and two reads of that temporary.
const MODELLED_RECEIVE_CASE: u32 = 1 + DECLARATION + ASSIGNMENT + 2;

/// The result of measuring a function.
#[derive(Debug, Clone, Copy)]
pub(super) struct Size {
    pub(super) cost: Cost,
    /// How many nodes the function has, including those that cost nothing. This decides whether it is a big caller.
    pub(super) nodes: Bounds,
}

pub(super) fn measure(inliner: &mut Inliner<'_>, func: FuncId) -> Size {
    let mut meter = Meter {
        inliner,
        func,
        node_cost: 0,
        extra_cost: Cost::exactly(0),
        // The function itself is a node.
        nodes: 1,
        blocks: 0,
        old: OldCounts::default(),
    };
    meter.body();
    meter.old_size().unwrap_or_else(|| Size {
        cost: Cost::exactly(meter.node_cost as u32) + meter.extra_cost,
        nodes: Bounds { least: meter.nodes as u32, most: meter.nodes as u32 + meter.blocks },
    })
}

/// The nodes of the hidden argument that passes a dictionary to generic code.
fn dictionary_nodes(dictionary: Dictionary) -> u32 {
    match dictionary {
        Dictionary::None => 0,
        Dictionary::Static => SYMBOL_ADDRESS,
        Dictionary::Derived => DICTIONARY_ENTRY,
        Dictionary::Captured => 1,
    }
}

/// The nodes that the compiler adds when it rewrites `a, b = f()` to `t1, t2 := f(); a, b = t1, t2`, for this many
/// `values`. Each temporary is declared, assigned and read, and there is one more assignment.
fn unpacking_nodes(values: u32) -> u32 {
    values * (DECLARATION + 2) + 1
}

/// Walks over one function, and adds up its cost and its nodes.
pub(super) struct Meter<'m, 'a> {
    pub(super) inliner: &'m mut Inliner<'a>,
    pub(super) func: FuncId,
    /// The cost of the nodes themselves. A discount comes before the nodes that it is for, so this can be negative for
    /// a while.
    pub(super) node_cost: i64,
    /// The cost of calls and function literals beyond their nodes. It is prohibitive once something rules inlining out.
    pub(super) extra_cost: Cost,
    pub(super) nodes: i64,
    /// How many blocks the function has. A block costs nothing, and the compiler may or may not have a node for it.
    blocks: u32,
    pub(super) old: OldCounts,
}

impl Meter<'_, '_> {
    pub(super) fn has(&self, feature: impl Behaviour) -> bool {
        self.inliner.build.has(feature)
    }

    /// Counts nodes that cost 1 each.
    fn count(&mut self, nodes: u32) {
        self.node_cost += i64::from(nodes);
        self.nodes += i64::from(nodes);
    }

    /// Counts nodes that cost nothing.
    fn count_free(&mut self, nodes: u32) {
        self.nodes += i64::from(nodes);
    }

    /// Takes back nodes that the walk counts and the compiler does not.
    fn uncount(&mut self, nodes: u32) {
        self.node_cost -= i64::from(nodes);
        self.nodes -= i64::from(nodes);
    }

    /// Raises the cost without counting a node.
    fn surcharge(&mut self, cost: u32) {
        self.node_cost += i64::from(cost);
    }

    /// Lowers the cost, and leaves the number of nodes as it is.
    fn discount(&mut self, cost: u32) {
        self.node_cost -= i64::from(cost);
    }

    pub(super) fn body(&mut self) {
        for at in 0..self.inliner.tree[self.func].body.len() {
            self.node(self.inliner.tree[self.func].body[at].into());
        }
    }

    /// Measures `node` and everything below it.
    fn node(&mut self, node: Node) {
        match node {
            Node::Stmt(id) if matches!(self.inliner.tree[id], Stmt::TypeSwitch(_)) => return self.type_switch(id),
            Node::Stmt(id) => self.stmt(id),
            Node::Expr(id) => self.expr(id),
        }
        for child in self.inliner.tree.children(node) {
            self.node(child);
        }
    }

    /// Measures one statement, without the nodes below it.
    fn stmt(&mut self, id: StmtId) {
        let tree = &*self.inliner.tree;
        let declarations = DECLARATION * tree[id].defines().count() as u32;
        match &tree[id] {
            Stmt::Mark(_) | Stmt::Eval(_) => {}
            Stmt::Block(_) => self.blocks += 1,
            // The compiler follows `var x T` with an assignment to `x` that has no value.
            Stmt::Declare(_) => self.count(declarations + ASSIGNMENT),
            Stmt::Assign { targets, values, .. } => {
                // The compiler does not charge for the temporaries that `a, b = f()` goes through.
                if targets.len() > 1 && self.starts_unpacking(values[0]) {
                    self.uncount(unpacking_nodes(targets.len() as u32));
                }
                self.count(1 + declarations);
            }
            Stmt::Unpack { defines, .. } => {
                let temporaries = defines.len() as u32;
                let nodes = 1 + declarations + temporaries;
                self.old_note_unpacking(nodes, temporaries);
                self.count(nodes)
            }
            Stmt::Update { .. }
            | Stmt::If { .. }
            | Stmt::Return(_)
            | Stmt::Continue(_)
            | Stmt::Goto(_)
            | Stmt::GotoTarget(_) => self.count(1),
            Stmt::For(_) | Stmt::Break(_) => {
                self.old_reject_if(OldInliner::RejectsLoops);
                self.count(1);
            }
            Stmt::Range(_) | Stmt::Labeled => {
                self.old_reject_if(OldInliner::RejectsRanges);
                self.count(1 + declarations);
            }
            Stmt::Switch(switch) => {
                let clauses = switch.clauses.len() as u32;
                let fallthroughs = switch.clauses.iter().filter(|clause| clause.falls_through).count() as u32;
                self.uncount(self.late_conversions(switch));
                self.count(1 + clauses);
                self.count_free(fallthroughs);
            }
            // The compiler has one node for the check, and one that takes the interface's type word.
            Stmt::CheckNil { .. } => self.count(2),
            Stmt::Defer { .. } => {
                self.extra_cost = PROHIBITIVE;
                self.count(1);
            }
            // An inlined body has an inline mark before it, and a label after it.
            Stmt::Breakable { .. } => self.count(2),
            Stmt::TypeSwitch(_) => unreachable!("a type switch is measured together with the nodes below it"),
            Stmt::MoveToHeap { .. } | Stmt::Allocate(_) => {
                unreachable!("a function is measured before escape analysis")
            }
        }
    }

    /// Measures a type switch with the nodes below it. Its cases are types, so they can't be measured as expressions.
    fn type_switch(&mut self, id: StmtId) {
        let Stmt::TypeSwitch(switch) = self.inliner.tree[id].clone() else { unreachable!("the caller has checked") };
        self.old_reject_if(OldInliner::RejectsLoops);
        let clauses = switch.clauses.len() as u32;
        // There is a node for the `switch`, one for its `.(type)`, and one for each clause.
        self.count(2 + clauses);
        // The `v` of `switch v := x.(type)` is a node in the header, and another in each clause.
        if switch.clauses.iter().any(|clause| clause.variable.is_some()) {
            self.count(1 + clauses);
        }
        self.node(switch.subject.into());
        for clause in &switch.clauses {
            for case in &clause.cases {
                self.type_case(*case, switch.subject);
            }
            for stmt in &clause.body {
                self.node((*stmt).into());
            }
        }
    }

    /// How many conversions in `switch` the compiler adds only after inlining, so that they cost nothing. These are the
    /// conversions to `any` that the checker adds in a switch on a channel that has an interface among its cases.
    fn late_conversions(&self, switch: &Switch) -> u32 {
        let (tree, types) = (&*self.inliner.tree, self.inliner.types);
        let converted = |id: &ExprId| match tree[*id].kind {
            ExprKind::Convert { how, operand, implicit: true } if !how.is_free() => Some(tree[operand].ty),
            _ => None,
        };
        let is_on_channel = switch.subject.as_ref().and_then(converted).is_some_and(|ty| types.shape(ty).is_channel());
        if !is_on_channel || !self.has(LanguageFeature::SwitchesCompareChannels) {
            return 0;
        }
        1 + switch.clauses.iter().flat_map(|clause| &clause.cases).filter_map(converted).count() as u32
    }

    /// Whether `value` is the first value of a rewritten `a, b = f()`, and so starts with the statement
    /// `t1, t2 := f()`.
    fn starts_unpacking(&self, value: ExprId) -> bool {
        match &self.inliner.tree[value].kind {
            ExprKind::Convert { operand, implicit: true, .. } => self.starts_unpacking(*operand),
            ExprKind::Sequence { first, .. } => {
                matches!(first[..], [only] if matches!(self.inliner.tree[only], Stmt::Unpack { .. }))
            }
            _ => false,
        }
    }

    /// Counts a type that is an operand, like the `T` in `new(T)`.
    fn type_operand(&mut self) {
        if self.has(OldInliner::CountsTypeOperands) { self.count(1) } else { self.count_free(1) }
    }

    /// For an assertion or a type switch that looks for the type of `asserted` in `interface`: how many nodes fetch the
    /// type's descriptor. It is `None` if the compiler simply names the type, as it mostly does outside generic code.
    fn dynamic_type(&self, asserted: ExprId, interface: ExprId) -> Option<u32> {
        let Inliner { tree, types, build, .. } = &*self.inliner;
        let is_derived = tree[asserted].shaped.or(tree[interface].shaped).is_some();
        if !tree.is_dynamic_assertion(asserted, interface, types, build.target) {
            return None;
        }
        Some(if is_derived { DICTIONARY_ENTRY } else { SYMBOL_ADDRESS })
    }

    fn type_case(&mut self, case: ExprId, subject: ExprId) {
        match self.dynamic_type(case, subject) {
            _ if self.inliner.tree[case].ty == Type::NIL => self.count(1),
            Some(fetch) => self.count(1 + fetch),
            None => self.type_operand(),
        }
    }

    /// Measures one expression, without the nodes below it.
    fn expr(&mut self, id: ExprId) {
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
            // The compiler gives a `make` without a size, such as `make(map[K]V)`, the constant size 0.
            ExprKind::Make { len, .. } => self.count(1 + u32::from(len.is_none())),
            &ExprKind::Func(named) => {
                self.old_note_function_value(named.func);
                self.function_name(named);
            }
            &ExprKind::Closure(func_literal) => self.func_literal(func_literal),
            &ExprKind::MethodValue { method, .. } => {
                if let Some(method) = method {
                    self.old_note_function_value(method);
                }
                self.old_reject_if(OldInliner::RejectsLoops);
                self.count(1);
                self.surcharge(1);
            }
            // The `*` in `*&x` costs nothing, even with conversions between the two.
            &ExprKind::Deref { pointer } => match tree[tree.unconverted(pointer)].kind {
                ExprKind::Address { .. } => self.count_free(1),
                _ => self.count(1),
            },
            // In `&v.f`, the `&` and the selector cost nothing if the field is at offset 0 and `v` is a variable.
            &ExprKind::Address { place } => {
                let is_first = |base: ExprId, owner, index: usize| {
                    tree[base].var().is_some() && types.offsets(owner)[index].bytes == 0
                };
                let is_same_address = match tree[place].kind {
                    ExprKind::Field { base, index } => is_first(base, tree[base].ty, index),
                    ExprKind::PointerField { pointer, index } => {
                        is_first(pointer, types.element(tree[pointer].ty), index)
                    }
                    _ => false,
                };
                self.count(1);
                if is_same_address {
                    self.discount(2);
                }
            }
            &ExprKind::Slice { base, low, high, .. } => {
                let from_start = low.is_some_and(|low| tree[low].constant().is_some_and(|low| low.is_zero()));
                let to_end = high.is_some_and(|high| {
                    matches!(&tree[high].kind, ExprKind::Builtin { builtin: Builtin::Len, args }
                        if tree[base].var().is_some() && tree[args[0]].var() == tree[base].var())
                });
                self.count(1);
                // In `s[0:len(s)]`, the bound `0` is one node and the bound `len(s)` is two.
                if self.has(InlinerFeature::FreeSliceBounds) {
                    self.discount(u32::from(from_start) + 2 * u32::from(to_end));
                }
            }
            // The compiler has a single node for all the `+` in a concatenation such as `a + b + c`.
            &ExprKind::Binary { left, right, .. } => {
                let concatenates = |id: ExprId| {
                    matches!(tree[id].kind, ExprKind::Binary { op: BinaryOp::Add, .. })
                        && types.shape(tree[id].ty).is_string()
                };
                if concatenates(id) {
                    self.uncount(u32::from(concatenates(left)) + u32::from(concatenates(right)));
                }
                self.count(1);
            }
            ExprKind::Convert { how, .. } if how.is_free() => self.count_free(1),
            ExprKind::Convert { .. } => self.count(1),
            // The assertion that devirtualization adds always names its type, so no nodes fetch a descriptor.
            ExprKind::Assert { proven: true, .. } if !self.inliner.is_old_compiler() => self.count(1),
            &ExprKind::Assert { interface, .. } => {
                // An assertion that fetches the descriptor of the asserted type also fetches that of the interface's
                // type.
                let source = if tree[interface].shaped.is_some() { DICTIONARY_ENTRY } else { SYMBOL_ADDRESS };
                self.count(1 + self.dynamic_type(id, interface).map_or(0, |fetch| source + fetch));
            }
            ExprKind::Composite { elements } => {
                let shape = types.shape(expr.ty);
                // Each field of a struct literal has a node for its key, even if the source has no key. In an array or
                // slice literal, an element such as `3: x` has a node for the pair and one for the index.
                let keys = match shape {
                    Shape::Struct(_) => elements.len(),
                    _ => 2 * elements.iter().filter(|element| element.keyed).count(),
                };
                // The compiler has no key and no literal for an embedded struct whose fields are set by promoted keys.
                let implied = elements.iter().filter(|element| element.is_implied).count();
                self.count(1 + keys as u32);
                self.uncount(2 * implied as u32);
                if shape.is_slice() {
                    self.surcharge(1);
                }
            }
            ExprKind::MapLiteral { entries, .. } => self.count(1 + entries.len() as u32),
            // In generic code, the operand of `new(T)` is a node that fetches the type from the dictionary.
            ExprKind::New if expr.shaped.is_some() => self.count(2 + DICTIONARY_ENTRY),
            ExprKind::New => {
                self.count(1);
                self.type_operand();
            }
            ExprKind::Call { callee, .. } => self.call(id, callee.clone()),
            ExprKind::Builtin { builtin, args } => self.builtin(*builtin, args.len() as u32, args.first().copied()),
            ExprKind::Sequence { .. } => self.blocks += 1,
            ExprKind::Inlined { results, .. } => self.inlined_call(id, results.len() as u32),
            ExprKind::ReadTwice { .. } | ExprKind::Sugar(_) => {
                unreachable!("a function is measured after it is simplified and before it is ordered")
            }
        }
    }

    /// Measures a call of a built-in function that has this many `operands`, without those.
    fn builtin(&mut self, builtin: Builtin, operands: u32, first_operand: Option<ExprId>) {
        self.count(1);
        let (tree, types) = (&*self.inliner.tree, self.inliner.types);
        match builtin {
            // `panic` has a surcharge of 1. The implicit conversion of its operand to `any` is free, which cancels
            // that.
            Builtin::Panic => {
                let converts = matches!(
                    tree[first_operand.expect("panic has an operand")].kind,
                    ExprKind::Convert {
                        how: Conversion::ToInterface | Conversion::BetweenInterfaces,
                        implicit: true,
                        ..
                    }
                );
                if !converts {
                    self.surcharge(1);
                }
                self.old_reject_if(OldInliner::RejectsPanics);
            }
            Builtin::Recover => self.extra_cost = PROHIBITIVE,
            // To the compiler, the next two are calls of the runtime, and so have a node for the function's name.
            Builtin::DeferFrame => {
                self.count(1);
                self.extra_cost +=
                    if self.has(InlinerFeature::RangeDefersStay) { PROHIBITIVE } else { Cost::exactly(CALL) };
            }
            // The compiler's call has nodes for the function's name, and for converting the pointer to an interface.
            Builtin::KeepAlive => self.count(2),
            Builtin::PanicRangeState => {
                self.count(1);
                if !self.has(InlinerFeature::CheapRangeFaults) {
                    self.extra_cost += Cost::exactly(CALL);
                }
            }
            // The model writes a `select` as a `switch` on this built-in, with a number after each `case`. The compiler
            // has neither the built-in nor the numbers.
            Builtin::Select { .. } => {
                self.discount(1 + operands);
                self.old_reject_if(OldInliner::RejectsSelects);
            }
            Builtin::ReceiveCase { comma_ok } => {
                self.discount(MODELLED_RECEIVE_CASE);
                // The compiler charges for the temporaries in `case v, ok := <-channel`, though not in an ordinary
                // assignment. The clause's first statement will take them back, so they are added here.
                if comma_ok {
                    self.surcharge(unpacking_nodes(2));
                }
            }
            // For a pointer `p` to an array, compilers before Go 1.25 write `len(p)` as `len(*p)`, although they never
            // evaluate the `*`. Like any other `*`, it costs nothing before a `&`.
            Builtin::Len | Builtin::Cap => {
                let operand = first_operand.expect("len and cap have an operand");
                if types.shape(tree[operand].ty).is_pointer() && !self.has(OrderFeature::LenFollowsPointers) {
                    match tree[tree.unconverted(operand)].kind {
                        ExprKind::Address { .. } => self.count_free(1),
                        _ => self.count(1),
                    }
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
    }

    /// Measures a call that is already inlined, which costs the nodes that `unifiedInlineCall` in `noder/reader.go` has
    /// made of it. This happens only in a function literal that is measured late, when a call of it is found.
    fn inlined_call(&mut self, call: ExprId, results: u32) {
        self.count(1 + results);
        if let Some(ExprKind::Call { callee: Callee::Static(named), .. }) = self.inliner.before_inlining(call)
            && named.dictionary != Dictionary::None
        {
            // The dictionary is one more parameter to declare and assign.
            self.count(DECLARATION + 1 + dictionary_nodes(named.dictionary));
        }
    }

    /// Counts the name of a function, with its dictionary if it is generic. The compiler names a method as `T.Method`,
    /// which is two nodes that cost nothing.
    fn function_name(&mut self, named: FuncRef) {
        if self.inliner.tree[named.func].is_method {
            self.count_free(2)
        } else {
            self.count(1)
        }
        self.count(dictionary_nodes(named.dictionary));
    }

    fn func_literal(&mut self, func_literal: FuncId) {
        self.old_reject_if(OldInliner::RejectsFuncLiterals);
        self.count(1);
        self.extra_cost += Cost::exactly(FUNC_LITERAL);
        let tree = &*self.inliner.tree;
        // Before the function literal that stands for a generic function, the compiler saves an entry of the dictionary
        // in a temporary. For the method of a type parameter it saves the entry's address, which takes a `&`.
        if matches!(tree[func_literal].origin, Origin::Curried) {
            let is_method = tree.any(tree[func_literal].body[0], &|expr| {
                matches!(expr.kind, ExprKind::Call { callee: Callee::Constraint(_), .. })
            });
            self.count(DECLARATION + ASSIGNMENT + DICTIONARY_ENTRY + u32::from(is_method));
        }
        self.old_func_literal_body(func_literal);
    }

    /// Measures a call, without its arguments.
    fn call(&mut self, call: ExprId, callee: Callee) {
        self.count(1);
        let mut calls_parameter = false;
        match callee {
            Callee::Static(named) => self.function_name(named),
            Callee::Interface(_) => self.count(1),
            // The function literal for a method value has captured the method, and calls that variable.
            Callee::Constraint(_) if matches!(self.inliner.tree[self.func].origin, Origin::Curried) => {
                self.count(1);
                calls_parameter = true;
            }
            Callee::Constraint(_) => self.count(1 + DICTIONARY_ENTRY),
            Callee::Value(function) => {
                let tree = &*self.inliner.tree;
                calls_parameter = tree[function]
                    .var()
                    .is_some_and(|var| tree[var].class == Class::Parameter || tree[self.func].captures.contains(&var));
            }
        }
        // `t.Log()` stands for `(&t.common).Log()`. As in any such `&v.f`, the two nodes cost nothing if `t` is a variable.
        let tree = &*self.inliner.tree;
        if let ExprKind::Call { callee: Callee::Static(named), args } = &tree[call].kind
            && tree[named.func].routine().is_some_and(|routine| routine.is_promoted)
        {
            if tree[args[0]].var().is_some() { self.count_free(2) } else { self.count(2) }
        }
        // The model keeps an inlined library function as a call, so it can't count the nodes that inlining has made.
        if self.inliner.found.inlined_opaque_calls.contains(&call) {
            self.extra_cost += UNKNOWN;
        }
        let surcharge = self.call_surcharge(call, calls_parameter);
        self.extra_cost += surcharge;
    }

    /// What `call` costs beyond its nodes: the cost of its callee if it is expected to be inlined, and otherwise a
    /// fixed amount. `calls_parameter` says that the callee is a parameter or a captured variable.
    fn call_surcharge(&mut self, call: ExprId, calls_parameter: bool) -> Cost {
        let if_not_inlined = if self.has(OldInliner::InlinesOnlyLeaves) {
            PROHIBITIVE
        } else if calls_parameter && self.has(InlinerFeature::CheapParameterCalls) {
            Cost::exactly(CALL_OF_PARAMETER)
        } else {
            Cost::exactly(CALL)
        };
        let Some(callee) = self.inliner.callee(self.func, call) else { return if_not_inlined };
        if self.inliner.recursive_calls.contains(&call) {
            return if_not_inlined;
        }
        let body = self.inliner.cost_as_callee(callee.func);
        if callee.func == self.func {
            return if_not_inlined;
        }
        // The estimate takes the usual budget, as if the caller were not big and the callee had several calls.
        match self.inliner.fits_budget(callee, Ternary::No, false) {
            Ternary::Yes => body,
            Ternary::No => if_not_inlined,
            Ternary::Maybe => Cost { least: body.least, most: body.most.min(BUDGET) }.or(if_not_inlined),
        }
    }
}
