//! The calls of the author's functions that are under way. An inlined call counts as any other, and a call of a library
//! function does not count.

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::tree::Moment;

/// Where a call runs. An inner call has a greater depth than the calls around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Depth {
    /// The number of the machine's frame.
    pub(super) frame: usize,
    /// How many calls deep it is inlined into that frame's code.
    pub(super) inlined: usize,
}

/// A call under way.
pub(super) struct Activation<'a> {
    pub(super) depth: Depth,
    /// Where its frame starts on the machine's stack.
    pub(super) base: usize,
    /// The last mark that it has passed.
    pub(super) mark: &'a Mark,
    pub(super) statement: Statement,
    /// For the body of a range over a function, the index of the call that has the loop. For any other call, its own.
    owner: usize,
    /// Whether it is in a loop, or a call around it is.
    pub(super) in_loop: bool,
    /// Whether it is on a hidden line, or a call around it is.
    is_hidden: bool,
}

impl Activation<'_> {
    /// Whether it is a call of an `init` function, which the runtime makes before `main`.
    pub(super) fn is_init(&self) -> bool {
        &*self.mark.function == "init"
    }
}

/// What a call has done since its last mark.
#[derive(Clone, Copy)]
pub(super) struct Statement {
    /// How many marks the run had passed by then.
    pub(super) number: u64,
    /// Whether it has grown or moved a slice, other than in a statement that can have a frame of its own.
    pub(super) has_grown: bool,
}

pub(super) struct CallStack<'a> {
    /// Outermost first.
    all: Vec<Activation<'a>>,
    marks_passed: u64,
    /// In order.
    hidden_lines: Vec<Span>,
}

impl<'a> CallStack<'a> {
    pub(super) fn new(hidden_lines: Vec<Span>) -> Self {
        Self { all: Vec::new(), marks_passed: 0, hidden_lines }
    }

    pub(super) fn all(&self) -> &[Activation<'a>] {
        &self.all
    }

    pub(super) fn innermost(&self) -> Option<&Activation<'a>> {
        self.all.last()
    }

    pub(super) fn marks_passed(&self) -> u64 {
        self.marks_passed
    }

    /// The index of the outermost call that the reader knows of. The `main` of a chain may do nothing but call the
    /// `main` that the author wrote, and is then left out.
    pub(super) fn first_known(&self) -> usize {
        usize::from(self.all.len() > 1 && matches!(self.all[0].mark.moment, Moment::Begins(_)))
    }

    /// Whether the running code belongs to another function than `main`.
    pub(super) fn is_inside_call(&self) -> bool {
        self.innermost().is_some_and(|call| call.owner > self.first_known())
    }

    /// Whether the running statement can have a frame.
    pub(super) fn is_in_sight(&self, over_calls: bool) -> bool {
        self.innermost().is_some_and(|call| !call.is_hidden) && !(over_calls && self.is_inside_call())
    }

    /// Whether the statement at `span`, in the innermost call, can have a frame.
    pub(super) fn would_be_in_sight(&self, span: Span, over_calls: bool) -> bool {
        let is_hidden = self.is_on_hidden_line(span) || self.all.iter().nth_back(1).is_some_and(|call| call.is_hidden);
        let is_stepped_over = over_calls && self.is_inside_call();
        !is_hidden && !is_stepped_over
    }

    fn is_on_hidden_line(&self, span: Span) -> bool {
        let line = self.hidden_lines.get(self.hidden_lines.partition_point(|line| line.end <= span.start));
        !span.range().is_empty() && line.is_some_and(|line| line.start <= span.start)
    }

    /// The call at `depth` has come to `mark`. Gives the mark that it passed before, unless it has only just started.
    pub(super) fn arrive(&mut self, mark: &'a Mark, base: usize, depth: Depth) -> Option<&'a Mark> {
        self.marks_passed += 1;
        let earlier = self.all.pop_if(|call| call.depth == depth);
        let has_this_loop = |call: &Activation<'_>| {
            call.mark.moment == Moment::LoopHeader && call.mark.span.range().contains(&mark.span.start)
        };
        let owner = match &earlier {
            Some(earlier) => earlier.owner,
            None if mark.is_in_loop_body => {
                self.all.iter().rfind(|call| has_this_loop(call)).map_or(self.all.len(), |call| call.owner)
            }
            None => self.all.len(),
        };
        let caller = self.all.last();
        self.all.push(Activation {
            depth,
            base,
            mark,
            statement: earlier.as_ref().map_or(self.new_statement(), |earlier| earlier.statement),
            owner,
            in_loop: mark.in_loop || caller.is_some_and(|caller| caller.in_loop),
            is_hidden: self.is_on_hidden_line(mark.span) || caller.is_some_and(|caller| caller.is_hidden),
        });
        earlier.map(|earlier| earlier.mark)
    }

    fn new_statement(&self) -> Statement {
        Statement { number: self.marks_passed, has_grown: false }
    }

    /// Once the views have dealt with a mark, what the call does next belongs to another statement. A growth that is
    /// out of sight stays with the call, and so comes to count for the caller's statement.
    pub(super) fn start_next_statement(&mut self, over_calls: bool) {
        let (is_in_sight, next) = (self.is_in_sight(over_calls), self.new_statement());
        if let Some(call) = self.all.last_mut() {
            call.statement = Statement { has_grown: call.statement.has_grown && !is_in_sight, ..next };
        }
    }

    pub(super) fn note_growth(&mut self) {
        if let Some(call) = self.all.last_mut() {
            call.statement.has_grown = true;
        }
    }

    /// The innermost call runs its deferred calls, which are in none of its loops.
    pub(super) fn leave_loops(&mut self) {
        self.marks_passed += 1;
        let (next, in_loop) = (self.new_statement(), self.all.iter().nth_back(1).is_some_and(|caller| caller.in_loop));
        if let Some(call) = self.all.last_mut() {
            (call.statement, call.in_loop) = (next, in_loop);
        }
    }

    pub(super) fn pop(&mut self) {
        if self.all.pop().is_some_and(|call| call.statement.has_grown) {
            self.note_growth();
        }
    }

    /// Each call's function. The second and later calls of one function have a number, as in `walk #2`.
    pub(super) fn names(&self) -> Vec<String> {
        let (mut names, mut counts) = (Vec::<String>::new(), FxHashMap::default());
        for (at, call) in self.all.iter().enumerate() {
            let function = &call.mark.function;
            let name = if call.owner != at {
                names[call.owner].clone()
            } else if at < self.first_known() {
                function.to_string()
            } else {
                let count = counts.entry(function).and_modify(|count| *count += 1).or_insert(1);
                if *count == 1 { function.to_string() } else { format!("{function} #{count}") }
            };
            names.push(name);
        }
        names
    }
}
