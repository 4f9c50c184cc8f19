//! Hands out stack buffers, going through each function in the order in which the compiler generates its code.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::flow::{self, Escapes, Fate, Outlook};
use super::leaving::{self, Owner};
use super::survey::Survey;
use super::{BufferId, Move, Placement, Plan, Room, Site};
use crate::go::constant::Constant;
use crate::go::ir::{Conversion, Expr, Function, Op, Stmt, VarId};
use crate::go::syntax::BinaryOp;
use crate::go::types::{Shape, Type};
use crate::go::walk::Part;
use crate::runtime::Feature;

pub(super) fn plan(survey: &Survey<'_>) -> Option<Plan> {
    let hopeful = flow::analyse(survey, Outlook::Hopeful)?;
    let fearful = if hopeful.doubted { Some(flow::analyse(survey, Outlook::Fearful)?) } else { None };
    let mut planner = Planner {
        survey,
        outlooks: [&hopeful, fearful.as_ref().unwrap_or(&hopeful)],
        plan: Plan::default(),
        frame: Frame::default(),
    };
    survey.program.functions.iter().for_each(|function| planner.function(function));
    Some(Plan { work: hopeful.work, ..planner.plan })
}

/// The function whose code is being generated.
#[derive(Default)]
struct Frame {
    /// The appends of slices that leave at one point, and whether those keep their capacity.
    leaving: HashMap<Site, bool>,
    /// The variables whose one buffer is taken, and whether surely so.
    taken: HashMap<VarId, bool>,
    /// The types of the compiler's temporaries that may have taken a buffer. It reuses them by type.
    taken_temporaries: HashSet<Type>,
    /// Results that must stay in memory, because deferred calls can see them.
    results_in_memory: Vec<VarId>,
    exposed: bool,
    initializes_package: bool,
}

struct Planner<'a, 'b> {
    survey: &'b Survey<'a>,
    outlooks: [&'b Escapes; 2],
    plan: Plan,
    frame: Frame,
}

impl Planner<'_, '_> {
    fn has(&self, feature: Feature) -> bool {
        self.survey.build.target.has(feature)
    }

    fn function(&mut self, function: &Function) {
        let program = self.survey.program;
        let initializes_package = std::ptr::eq(function, &program.functions[program.entry.0]);
        let frame = Frame { exposed: self.survey.is_exposed(function), initializes_package, ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        if defers(&function.body) {
            self.frame.results_in_memory.clone_from(&function.results);
        }
        if self.survey.build.has_buffers() && self.has(Feature::ReturnedBuffers) {
            let hopeful = leaving::owners(function, self.survey, self.outlooks[0]);
            let fearful = self.outlooks[0].doubted.then(|| leaving::owners(function, self.survey, self.outlooks[1]));
            self.plan_moves(&hopeful, fearful.as_ref().unwrap_or(&hopeful));
        }
        self.body(&function.body);
        self.frame = outer;
    }

    fn plan_moves(&mut self, hopeful: &BTreeMap<VarId, Owner>, fearful: &BTreeMap<VarId, Owner>) {
        for (var, owner) in hopeful {
            if owner.doubtful || fearful.get(var) != Some(owner) {
                self.plan.appends.extend(owner.appends.iter().map(|site| (*site, Placement::Unknown)));
            } else {
                self.frame.leaving.extend(owner.appends.iter().map(|site| (*site, owner.capacity_read)));
                self.plan
                    .moves
                    .entry(owner.exits[0])
                    .or_default()
                    .push(Move { var: *var, keeps_capacity: owner.capacity_read });
            }
        }
    }

    fn body(&mut self, body: &[Stmt]) {
        for stmt in body {
            match stmt {
                Stmt::Assign(targets, values, _) if values.len() == 1 && matches!(values[0].op, Op::Append(_)) => {
                    targets.iter().chain(&values[0].args).for_each(|operand| self.expr(operand));
                    self.append(&values[0], Some(&targets[0]));
                }
                _ => stmt.parts(|part| match part {
                    Part::Expr(expr) => self.expr(expr),
                    Part::Body(body) => self.body(body),
                }),
            }
            if jumps(stmt) {
                break;
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        expr.args.iter().for_each(|arg| self.expr(arg));
        match &expr.op {
            Op::Inlined(inlined) => self.body(&inlined.function.body),
            Op::Closure(literal) => self.function(literal),
            Op::Append(_) => self.append(expr, None),
            Op::Convert(Conversion::ToSlice) => _ = self.plan.conversions.insert(Site::of(expr), self.rooms(expr)),
            _ => {}
        }
    }

    /// What becomes of the array at best and at worst.
    fn fates(&self, expr: &Expr) -> [Fate; 2] {
        self.outlooks
            .map(|escapes| escapes.fates.get(&Site::of(expr)).copied().unwrap_or(Fate { escapes: true, mutated: true }))
    }

    fn append(&mut self, append: &Expr, target: Option<&Expr>) {
        let site = Site::of(append);
        if !self.survey.build.decides(append, self.survey.program) || self.plan.appends.contains_key(&site) {
            return;
        }
        let leaving = self.frame.leaving.get(&site).copied();
        // An append that updates a slice in memory in place never uses a buffer.
        let in_place = target.filter(|target| target.is_same_place(&append.args[0]));
        let may_use_buffer = [0, 1].map(|outlook| {
            (leaving.is_some() || !self.fates(append)[outlook].escapes)
                && in_place.is_none_or(|place| self.is_in_registers(place, self.outlooks[outlook]))
        });
        let mut slice = &append.args[0];
        while matches!(slice.op, Op::Convert(Conversion::Retype)) && slice.args[0].ty == slice.ty {
            slice = &slice.args[0];
        }
        let sure = may_use_buffer[1] && !self.frame.exposed;
        let placement = match &slice.op {
            _ if !may_use_buffer[0] => return,
            Op::Var(var) if leaving == Some(true) => Placement::ByClass(BufferId::Of(*var)),
            Op::Var(var) => match self.frame.taken.get(var).copied() {
                Some(true) => return,
                earlier => {
                    self.frame.taken.insert(*var, sure);
                    if sure && earlier.is_none() { Placement::Whole(BufferId::Of(*var)) } else { Placement::Either }
                }
            },
            Op::Slice
            | Op::Call(_)
            | Op::Append(_)
            | Op::Builtin(_)
            | Op::Assert
            | Op::Convert(Conversion::ToSlice)
                if !self.frame.taken_temporaries.insert(slice.ty) =>
            {
                Placement::Either
            }
            _ if sure => Placement::Whole(BufferId::At(site)),
            _ => Placement::Either,
        };
        self.plan.appends.insert(site, placement);
    }

    fn is_in_registers(&self, place: &Expr, escapes: &Escapes) -> bool {
        let Some(var) = place.outermost(&self.survey.program.types).var() else { return false };
        let variable = &self.survey.program.variables[var.0];
        let has_address = self.survey.usages[var.0].addressed || escapes.shared.contains(&var);
        !variable.global
            && !has_address
            && !self.frame.results_in_memory.contains(&var)
            && self.fits_registers(variable.ty)
    }

    fn fits_registers(&self, ty: Type) -> bool {
        let types = &self.survey.program.types;
        let size = types.layout(ty).size;
        size == 0 && self.has(Feature::ReturnedBuffers)
            || size <= 4 * self.survey.build.target.arch().word()
                && match types.shape(ty) {
                    Shape::Array(len, element) => *len <= 1 && self.fits_registers(*element),
                    Shape::Struct(fields) => {
                        fields.len() <= 4 && fields.iter().all(|field| self.fits_registers(field.ty))
                    }
                    _ => true,
                }
    }

    fn rooms(&self, conversion: &Expr) -> Vec<Room> {
        let types = &self.survey.program.types;
        let (text, to_bytes) =
            (conversion.args[0].unconverted(), types.underlying(types.element(conversion.ty)) == Type::BYTE);
        if text.constant().is_some() && (!to_bytes || self.has(Feature::ExactConstantBytes)) {
            return vec![Room::Exact];
        }
        let joined = to_bytes && matches!(text.op, Op::Binary(BinaryOp::Add)) && self.has(Feature::ConcatenatedBytes);
        let [best, mut worst] = self.fates(conversion);
        // Older releases keep more dead code, and what it lets escape.
        worst.escapes |= self.survey.program.pruned && !self.has(Feature::UnifiedCompiler);
        let mut rooms = Vec::new();
        if worst.escapes {
            rooms.push(Room::Heap);
        }
        let shares = to_bytes && self.has(Feature::ZeroCopyBytes);
        if !best.escapes && (worst.mutated || !shares) {
            rooms.push(match (joined, self.has(Feature::LocalBuffers)) {
                (false, _) => Room::Buffer,
                (true, true) => Room::BufferUnlessEmpty,
                (true, false) => Room::Heap,
            });
        }
        // The linker lays out a package variable's constant, even where a function would call the runtime.
        let is_static = text.constant().is_some() && self.frame.initializes_package;
        if shares && !best.mutated || is_static {
            rooms.push(Room::Exact);
        }
        // The compiler may drop an empty operand, and with it the concatenation.
        if joined
            && text.any(&|part| matches!(part.constant(), Some(Constant::String(bytes)) if bytes.is_empty()))
            && !best.escapes
        {
            rooms.push(Room::Buffer);
        }
        rooms
    }
}

fn defers(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| {
        let mut found = matches!(stmt, Stmt::Defer(..));
        stmt.parts(|part| found |= matches!(part, Part::Body(inner) if defers(inner)));
        found
    })
}

/// Whether control never reaches the next statement, for which no code is then generated.
fn jumps(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(_) => true,
        Stmt::If(_, then, otherwise) => then.iter().any(jumps) && otherwise.iter().any(jumps),
        _ => false,
    }
}
