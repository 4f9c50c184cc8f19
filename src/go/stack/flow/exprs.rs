//! The flows of expressions.

use std::collections::BTreeSet;

use super::Builder;
use crate::go::ir::{Conversion, Expr, Function, Op};
use crate::go::stack::Site;
use crate::go::stack::escape::{HEAP, NOWHERE, Sink, into};
use crate::go::types::Type;
use crate::go::walk::walk_exprs;
use crate::runtime::Feature;

impl<'a> Builder<'a, '_> {
    pub(super) fn discard(&mut self, expr: &'a Expr) {
        self.expr(into(NOWHERE), expr);
    }

    /// Sends the value of `expr` to `sink`.
    pub(super) fn expr(&mut self, mut sink: Sink, expr: &'a Expr) {
        if sink.derefs >= 0 && !self.types.layout(expr.ty).pointers {
            sink.to = NOWHERE;
        }
        // Where the first operand goes. The others are only looked at.
        let first = match &expr.op {
            Op::Var(var) => return self.read(sink, *var),
            Op::Closure(literal) => return self.literal(sink, literal),
            Op::Call(_) | Op::Inlined(_) | Op::Append(_) | Op::Builtin(_) => return self.call(&[sink], expr),
            Op::Unpack(temporaries) => {
                let sinks: Vec<_> = temporaries.iter().map(|var| into(self.declare(*var))).collect();
                self.call(&sinks, &expr.args[0]);
                return self.read(sink, temporaries[0]);
            }
            Op::Literal(_) | Op::MapLiteral => return self.composite(sink, expr),
            Op::Address => sink.shifted(-1),
            Op::Deref | Op::Convert(Conversion::ToArray) => sink.shifted(1),
            Op::Index => sink.shifted(i32::from(!self.types.shape(expr.args[0].ty).is_array())),
            Op::Field(_) | Op::Slice | Op::Convert(Conversion::Retype | Conversion::ToArrayPointer) => sink,
            Op::Assert => sink.shifted(i32::from(self.is_boxed_in_interfaces(expr.ty))),
            Op::Convert(Conversion::ToInterface) if self.is_boxed_in_interfaces(expr.args[0].ty) => {
                self.storage(sink, expr.args[0].ty)
            }
            Op::Convert(Conversion::ToInterface) => sink,
            Op::New => self.storage(sink, self.types.element(expr.ty)),
            Op::Convert(Conversion::ToSlice) => {
                let array = self.allocate(sink);
                self.arrays.push((Site::of(expr), array));
                into(NOWHERE)
            }
            Op::Bind(_) => {
                let sinks = [into(self.allocate(sink)), self.doubtful()];
                self.all_of(&sinks)
            }
            _ => into(NOWHERE),
        };
        for (at, arg) in expr.args.iter().enumerate() {
            self.expr(if at == 0 { first } else { into(NOWHERE) }, arg);
        }
    }

    fn is_boxed_in_interfaces(&self, ty: Type) -> bool {
        !self.types.shape(ty).is_interface() && !self.types.is_pointer_shaped(ty)
    }

    fn storage(&mut self, sink: Sink, ty: Type) -> Sink {
        let location = self.allocate(sink);
        self.check_fits(location, ty);
        into(location)
    }

    fn composite(&mut self, sink: Sink, literal: &'a Expr) {
        let elements = match literal.op {
            Op::MapLiteral => into(HEAP),
            _ if self.types.shape(literal.ty).is_slice() => self.storage(sink, self.types.element(literal.ty)),
            _ => sink,
        };
        literal.args.iter().for_each(|element| self.expr(elements, element));
    }

    fn literal(&mut self, sink: Sink, literal: &'a Function) {
        let storage = self.allocate(sink);
        let mut captured = BTreeSet::new();
        walk_exprs(&literal.body, |expr| captured.extend(expr.var().filter(|var| self.variables.contains_key(var))));
        let position = self.open(literal, Some(self.at.scope));
        let dissolves = position.scope == self.at.scope;
        if !dissolves {
            self.graph.places[storage].literal = Some(position.scope);
        }
        if !self.survey.build.target.has(Feature::TracksLiteralResults) {
            let sink = self.doubtful().shifted(-1);
            self.graph.flow(sink, storage);
        }
        for var in captured.into_iter().filter(|_| !dissolves) {
            if let Some(tracked) = self.variables.get_mut(&var).filter(|tracked| !tracked.captured) {
                tracked.captured = true;
                tracked.changes &= self.graph.places[tracked.location].loop_depth != self.at.loop_depth;
            }
            self.captures.push((into(storage), var));
        }
        let outer = std::mem::replace(&mut self.at, position);
        self.body(&literal.body);
        self.at = outer;
    }
}
