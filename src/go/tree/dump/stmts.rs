//! Prints statements.

use super::{Printer, comma_separated};
use crate::go::tree::{ExprId, For, Label, Node, Range, Stmt, StmtId, Switch, TypeSwitch, VarId};

impl Printer<'_> {
    /// The statement's text, which may have several lines. It is empty for a statement that does nothing.
    pub(super) fn stmt(&mut self, id: StmtId) -> String {
        match &self.tree[id] {
            Stmt::Declare(var) => format!("var {}", self.typed_declarations(&[*var])),
            Stmt::Assign { targets, .. } if targets.is_empty() => String::new(),
            Stmt::Assign { targets, values, defines, .. } => {
                format!("{} {}", self.left_side(targets, defines), self.list(values))
            }
            Stmt::Unpack { defines, values } => {
                let targets = comma_separated(defines.iter().map(|var| self.declaration(*var)));
                format!("{targets} := {}", self.expr(*values))
            }
            Stmt::Update { op, target, value } => {
                format!("{} {}= {}", self.expr(*target), op.symbol(), self.expr(*value))
            }
            Stmt::Eval(expr) => self.expr(*expr),
            Stmt::Block(body) if body.is_empty() => String::new(),
            Stmt::Block(body) => self.block(body),
            Stmt::Breakable { label, body, .. } => {
                format!("{}block {}", self.label_prefix(id, *label), self.block(body))
            }
            Stmt::If { condition, then, otherwise } => {
                let mut text = format!("if {} {}", self.expr(*condition), self.block(then));
                if !otherwise.is_empty() {
                    text += &format!(" else {}", self.block(otherwise));
                }
                text
            }
            Stmt::For(each) => self.label_prefix(id, each.label) + &self.for_loop(each),
            Stmt::Range(range) => self.label_prefix(id, range.label) + &self.range_loop(range),
            Stmt::Switch(switch) => self.label_prefix(id, switch.label) + &self.switch(switch),
            Stmt::TypeSwitch(switch) => self.label_prefix(id, switch.label) + &self.type_switch(switch),
            Stmt::GotoTarget(label) => format!("{}:", self.label(*label)),
            Stmt::Goto(label) => format!("goto {}", self.label(*label)),
            Stmt::Break(label) => format!("break {}", self.label(*label)),
            Stmt::Continue(label) => format!("continue {}", self.label(*label)),
            Stmt::Return(values) if values.is_empty() => "return".to_owned(),
            Stmt::Return(values) => format!("return {}", self.list(values)),
            Stmt::Defer { call, frame: None } => format!("defer {}", self.expr(*call)),
            Stmt::Defer { call, frame: Some(frame) } => format!("defer {} in {}", self.expr(*call), self.expr(*frame)),
            Stmt::CheckNil { interface } => format!("checkNil({})", self.expr(*interface)),
            Stmt::MoveToHeap { slice, .. } => format!("moveToHeap({})", self.variable(*slice)),
            Stmt::Allocate(var) => format!("allocate({})", self.variable(*var)),
            Stmt::Labeled | Stmt::Mark(_) => String::new(),
        }
    }

    /// The text `L1: ` for a statement with that `label`, or nothing if no `break` or `continue` inside it needs one.
    fn label_prefix(&mut self, id: StmtId, label: Label) -> String {
        let mut is_used = false;
        self.tree.walk(id, &mut |node| {
            if let Node::Stmt(inner) = node {
                is_used |= matches!(self.tree[inner], Stmt::Break(used) | Stmt::Continue(used) if used == label);
            }
        });
        if is_used { format!("{}: ", self.label(label)) } else { String::new() }
    }

    /// The targets of an assignment, and then `:=` if it `defines` any of them, or else `=`.
    fn left_side(&mut self, targets: &[ExprId], defines: &[VarId]) -> String {
        let target = |id: &ExprId| match self.tree[*id].var() {
            Some(var) if defines.contains(&var) => self.declaration(var),
            _ => self.expr(*id),
        };
        let targets = comma_separated(targets.iter().map(target));
        format!("{targets} {}", if defines.is_empty() { "=" } else { ":=" })
    }

    fn for_loop(&mut self, each: &For) -> String {
        let init = self.header_part(&each.init);
        let condition = each.condition.map_or(String::new(), |condition| self.expr(condition));
        let post = self.header_part(&each.post);
        format!("for {init}; {condition}; {post} {}", self.block(&each.body))
    }

    /// The first or the last part of a `for` header. Go allows one statement there, but a pass may add more.
    fn header_part(&mut self, statements: &[StmtId]) -> String {
        match statements {
            [] => String::new(),
            [only] => self.stmt(*only),
            several => self.block(several),
        }
    }

    fn range_loop(&mut self, range: &Range) -> String {
        let targets: Vec<_> = range.key.into_iter().chain(range.value).collect();
        let mut text = "for ".to_owned();
        if range.key.is_none() && range.value.is_some() {
            text += "_, ";
        }
        if !targets.is_empty() {
            text += &format!("{} ", self.left_side(&targets, &range.defines));
        }
        format!("{text}range {} {}", self.expr(range.over), self.block(&range.body))
    }

    fn switch(&mut self, switch: &Switch) -> String {
        let subject = switch.subject.map_or("true".to_owned(), |subject| self.expr(subject));
        let mut text = format!("switch {subject} {{\n");
        for clause in &switch.clauses {
            text += &format!("{}\n{}", clause_head(self.list(&clause.cases)), self.indented(&clause.body));
            if clause.falls_through {
                text += "\tfallthrough\n";
            }
        }
        text + "}"
    }

    fn type_switch(&mut self, switch: &TypeSwitch) -> String {
        let mut text = format!("switch {}.(type) {{\n", self.expr(switch.subject));
        for clause in &switch.clauses {
            let types = comma_separated(clause.cases.iter().map(|case| self.types.name(self.tree[*case].ty)));
            text += &format!("{}\n", clause_head(types));
            if let Some(var) = clause.variable {
                text += &format!("\tvar {}\n", self.typed_declarations(&[var]));
            }
            text += &self.indented(&clause.body);
        }
        text + "}"
    }
}

fn clause_head(cases: String) -> String {
    if cases.is_empty() { "default:".to_owned() } else { format!("case {cases}:") }
}
