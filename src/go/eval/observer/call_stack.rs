//! The call stack as the reader thinks of it: the calls of the author's functions that have not returned yet.
//!
//! This differs from the machine's own stack. An inlined call has an entry here although it has no stack frame, and a
//! call of a library function has no entry although it may have a stack frame.

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::go::code::Mark;
use crate::go::tree::Moment;

/// A call is deep if more than this many calls lead from `main` to its code, counting the call itself.
const MOST_SHALLOW_CALLS: usize = 12;

/// How deep a call is. An inner call compares greater than the calls around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Depth {
    /// The index of the machine's stack frame in which the call runs.
    pub(super) frame: usize,
    /// How many levels deep the call is inlined into that stack frame's function. This is 0 for the function itself.
    pub(super) inlined: usize,
}

/// A call of one of the author's functions that has not returned yet.
pub(super) struct Activation<'a> {
    pub(super) depth: Depth,
    /// Where the call's stack frame starts on the machine's stack.
    pub(super) base: usize,
    /// The last mark that the call has passed.
    pub(super) mark: &'a Mark,
    pub(super) statement: Statement,
    /// The index in the call stack of the call that this code belongs to in the source. Usually that is this call
    /// itself. The body of a range over a function runs as a call of its own, but belongs to the call that has the
    /// loop.
    owner: usize,
    /// Whether this call, or any of its callers, is running a loop.
    pub(super) in_loop: bool,
    /// Whether this call, or any of its callers, is running a line that the page hides.
    is_hidden: bool,
}

impl Activation<'_> {
    /// Whether this is a call of an `init` function, which the runtime makes before `main`.
    pub(super) fn is_init(&self) -> bool {
        &*self.mark.function == "init"
    }
}

/// The statement that a call has been running since its last mark.
#[derive(Clone, Copy)]
pub(super) struct Statement {
    /// Identifies this execution of the statement: the number of marks that the run had passed when it started.
    pub(super) number: u64,
    /// Whether the statement has grown or moved a slice. That includes a growth in a call that it made, if the growing
    /// statement there could not have a frame of its own.
    pub(super) has_grown: bool,
}

pub(super) struct CallStack<'a> {
    /// The calls, with the outermost first.
    all: Vec<Activation<'a>>,
    /// Counts the marks that the run has passed, and the deferred calls that it has started.
    marks_passed: u64,
    /// The lines that the page hides, in source order.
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

    /// The index of the outermost call that is shown to the reader. This is 0, except in a chain whose generated `main`
    /// has just called the `main` that the author wrote. The generated one is then left out.
    pub(super) fn first_shown(&self) -> usize {
        usize::from(self.all.len() > 1 && matches!(self.all[0].mark.moment, Moment::Begins(_)))
    }

    /// Whether the running code belongs to a call that `main` has made, and not to `main` itself.
    pub(super) fn is_inside_call(&self) -> bool {
        self.innermost().is_some_and(|call| call.owner > self.first_shown())
    }

    /// Whether the running code is in a deep call, where the `memory` view has as few frames as in a loop.
    pub(super) fn is_in_deep_call(&self) -> bool {
        self.all.len() > self.first_shown() + 1 + MOST_SHALLOW_CALLS
    }

    /// Whether the running statement can have a frame. It can't if it or a caller is on a hidden line, or if it is
    /// inside a call and the block has `calls=over`.
    pub(super) fn is_visible(&self, over_calls: bool) -> bool {
        self.innermost().is_some_and(|call| !call.is_hidden) && !(over_calls && self.is_inside_call())
    }

    /// Like [`Self::is_visible`], but for the statement at `span` in the innermost call. That need not be the statement
    /// of the call's last mark: it may be a `defer` whose call is starting.
    pub(super) fn would_be_visible(&self, span: Span, over_calls: bool) -> bool {
        let is_hidden = self.is_on_hidden_line(span) || self.all.iter().nth_back(1).is_some_and(|call| call.is_hidden);
        let is_stepped_over = over_calls && self.is_inside_call();
        !is_hidden && !is_stepped_over
    }

    fn is_on_hidden_line(&self, span: Span) -> bool {
        let line = self.hidden_lines.get(self.hidden_lines.partition_point(|line| line.end <= span.start));
        !span.range().is_empty() && line.is_some_and(|line| line.start <= span.start)
    }

    /// Records that the call at `depth` has reached `mark`. Returns the call's previous mark, or `None` if this is its
    /// first, in which case the call is pushed onto the stack.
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

    /// Starts a new statement in the innermost call, once the views have dealt with a mark. If the running code can't
    /// have frames, `has_grown` stays set, so that [`Self::pop`] passes it on to the caller's statement.
    pub(super) fn start_next_statement(&mut self, over_calls: bool) {
        let (is_visible, next) = (self.is_visible(over_calls), self.new_statement());
        if let Some(call) = self.all.last_mut() {
            call.statement = Statement { has_grown: call.statement.has_grown && !is_visible, ..next };
        }
    }

    /// Records that the running statement has grown or moved a slice.
    pub(super) fn note_growth(&mut self) {
        if let Some(call) = self.all.last_mut() {
            call.statement.has_grown = true;
        }
    }

    /// Records that the innermost call is starting a deferred call. That is a new statement, and it runs outside the
    /// function's loops even if the `defer` was inside one.
    pub(super) fn leave_loops(&mut self) {
        self.marks_passed += 1;
        let (next, in_loop) = (self.new_statement(), self.all.iter().nth_back(1).is_some_and(|caller| caller.in_loop));
        if let Some(call) = self.all.last_mut() {
            (call.statement, call.in_loop) = (next, in_loop);
        }
    }

    /// Removes the innermost call. A growth that no frame of that call has shown now counts for the caller's statement.
    pub(super) fn pop(&mut self) {
        if self.all.pop().is_some_and(|call| call.statement.has_grown) {
            self.note_growth();
        }
    }

    /// The name of each call, with the outermost first. The second and later calls of one function get a number, as in
    /// `walk #2`. The body of a range over a function gets the name of the call that has the loop.
    pub(super) fn names(&self) -> Vec<String> {
        let (mut names, mut counts) = (Vec::<String>::new(), FxHashMap::default());
        for (at, call) in self.all.iter().enumerate() {
            let function = &call.mark.function;
            let name = if call.owner != at {
                names[call.owner].clone()
            } else if at < self.first_shown() {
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
