//! The flows of calls.

use super::Builder;
use crate::go::ir::{Builtin, Callee, Expr, Function, Inlined, Op};
use crate::go::library::{Effect, Routine};
use crate::go::stack::Site;
use crate::go::stack::escape::{CALLEE, FIRST_RESULT, HEAP, MUTATOR, NOWHERE, Sink, into};
use crate::go::stack::survey::Reached;
use crate::go::types::Shape;
use crate::runtime::Feature;

impl<'a> Builder<'a, '_> {
    /// Sends each result of `call` to its sink. Results beyond `results` are not used.
    pub(super) fn call(&mut self, results: &[Sink], call: &'a Expr) {
        match &call.op {
            Op::CommaOk => self.expr(results[0], &call.args[0]),
            Op::Inlined(inlined) => self.inlined(results, inlined, &call.args),
            Op::Append(site) => self.append(results[0], call, site.spread),
            Op::Builtin(builtin) => self.builtin(results[0], *builtin, call),
            _ => self.real_call(results, call),
        }
    }

    fn inlined(&mut self, results: &[Sink], inlined: &'a Inlined, args: &'a [Expr]) {
        let function = &inlined.function;
        for (param, arg) in function.params.iter().zip(&args[usize::from(inlined.through_value)..]) {
            let sink = into(self.declare(*param));
            if !self.is_dropped(arg) {
                self.expr(sink, arg);
            }
        }
        function.results.iter().for_each(|result| _ = self.declare(*result));
        self.body(&function.body);
        results.iter().zip(&function.results).for_each(|(sink, result)| self.read(*sink, *result));
    }

    /// Where a slice goes whose elements are copied to another array.
    fn copied_from(&self, slice: &Expr) -> Sink {
        let holds_pointers =
            self.types.shape(slice.ty).is_slice() && self.types.layout(self.types.element(slice.ty)).pointers;
        if holds_pointers { into(HEAP).shifted(1) } else { into(NOWHERE) }
    }

    fn append(&mut self, result: Sink, call: &'a Expr, spread: bool) {
        let sink = self.all_of(&[result, into(MUTATOR), self.copied_from(call)]);
        self.expr(sink, &call.args[0]);
        for item in &call.args[1..] {
            self.expr(if spread { self.copied_from(item) } else { into(HEAP) }, item);
        }
        // The buffer is used once in a call of the function, so no loop makes it escape.
        let array = self.allocate(result);
        self.graph.places[array].loop_depth = 0;
        self.arrays.push((Site::of(call), array));
    }

    fn builtin(&mut self, result: Sink, builtin: Builtin, call: &'a Expr) {
        for (at, arg) in call.args.iter().enumerate() {
            let sink = match (builtin, at) {
                (Builtin::Copy | Builtin::Clear, 0) => into(MUTATOR),
                (Builtin::Copy, _) => self.copied_from(arg),
                (Builtin::Panic, _) => into(HEAP),
                (Builtin::SliceData, _) => result,
                _ => into(NOWHERE),
            };
            self.expr(sink, arg);
        }
    }

    fn real_call(&mut self, results: &[Sink], call: &'a Expr) {
        let reached = self.survey.reached(call);
        let (callee, args) = call.args.split_at(usize::from(matches!(call.op, Op::Call(Callee::Value))));
        let results_used = results.iter().any(|sink| sink.to != NOWHERE);
        for callee in callee {
            let unknown = matches!(reached, Reached::Anyone)
                || matches!(reached, Reached::Doubtful | Reached::Reassigned) && !self.hopes();
            self.expr(into(if unknown && results_used { CALLEE } else { NOWHERE }), callee);
        }
        let function = match reached {
            Reached::Declared(func) => &self.survey.program.functions[func.0],
            Reached::Literal(literal) => literal,
            Reached::Anyone => return args.iter().for_each(|arg| self.expr(into(HEAP), arg)),
            Reached::Doubtful | Reached::Reassigned => return self.doubtful_arguments(args),
        };
        if let Some(routine) = function.routine {
            return self.routine(results, routine, args);
        }
        let in_group = match reached {
            Reached::Declared(func) => self.group.contains(&func),
            _ => true,
        };
        // The old analysis is coarser in recursion.
        let coarse = in_group && !self.survey.build.target.has(Feature::GraphEscapeAnalysis);
        if coarse && !self.hopes() {
            return self.doubtful_arguments(args);
        }
        self.known_call(results, function, args, in_group);
    }

    fn doubtful_arguments(&mut self, args: &'a [Expr]) {
        let sink = self.doubtful();
        args.iter().for_each(|arg| self.expr(sink, arg));
    }

    fn known_call(&mut self, results: &[Sink], function: &'a Function, args: &'a [Expr], in_group: bool) {
        if in_group {
            results.iter().zip(&function.results).for_each(|(sink, result)| self.read(*sink, *result));
        }
        for (param, arg) in function.params.iter().zip(args) {
            let sink = if in_group {
                self.variable_sink(*param, false)
            } else {
                let leaks = self.escapes.leaks.get(param).into_iter().flatten();
                let sink = |to: usize| {
                    to.checked_sub(FIRST_RESULT).map_or(Some(into(to)), |index| results.get(index).copied())
                };
                let sinks: Vec<_> = leaks.filter_map(|(to, derefs)| Some(sink(*to)?.shifted(*derefs))).collect();
                self.all_of(&sinks)
            };
            self.expr(sink, arg);
        }
    }

    fn routine(&mut self, results: &[Sink], routine: &Routine, args: &'a [Expr]) {
        for (at, arg) in args.iter().enumerate() {
            let mut sinks = match (routine.effect, at) {
                (Effect::Prints, _) => vec![into(HEAP).shifted(1)],
                (Effect::Keeps, 0) => vec![into(HEAP)],
                (Effect::Writes, 0) => vec![into(MUTATOR)],
                (Effect::Returns, 0) => vec![results[0]],
                (Effect::Edits, 0) => vec![into(MUTATOR), results[0]],
                _ => Vec::new(),
            };
            // What becomes of the elements, and of other operands, is not recorded.
            match self.types.shape(arg.ty) {
                Shape::Func(_) => sinks.push(into(CALLEE)),
                _ if routine.effect == Effect::Prints || !self.types.may_hold_array(arg.ty) => {}
                Shape::Slice(element) if !self.types.may_hold_array(*element) => {}
                Shape::Slice(_) => {
                    sinks.push(self.doubtful().shifted(if routine.effect == Effect::Joins { 2 } else { 1 }))
                }
                _ => sinks.push(self.doubtful()),
            }
            let sink = self.all_of(&sinks);
            self.expr(sink, arg);
        }
    }
}
