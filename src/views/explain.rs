//! The `explain` view: the arithmetic of each growth, as a worked example.
//!
//! The steps follow `growslice` in Go's `runtime/slice.go`: pick a target capacity, convert it to bytes, round the
//! bytes up to a size class, and convert them back to a capacity. The numbers of each growth come from the trace.

use super::document::Item;
use super::series::Subject;
use super::{Language, escape, notes, say};
use crate::diagnostic::Result;
use crate::runtime::{
    Buffer, Element, Feature, Growth, Header, PAGE_BYTES, Rounding, Rule, STACK_BUFFER_BYTES, Storage, Target,
};
use crate::trace::{Move, SliceHistory};

/// The number of steps that the limit on a view's size assumes for each growth.
const STEPS_PER_GROWTH: usize = 6;

/// The explanation of one growth, or of one move to the heap.
#[derive(PartialEq, Eq, Hash)]
struct WorkedExample {
    title: String,
    steps: Vec<String>,
}

pub(super) fn items(subject: &Subject<'_>) -> Result<Vec<Item>> {
    let language = subject.language();
    let growths: usize = subject.histories.iter().map(|(_, slice)| slice.growths.len()).sum();
    subject.context.check_size(STEPS_PER_GROWTH * growths)?;
    let all_series = subject.series(|run, slice| {
        let mut notes = Vec::from_iter(escape::in_one_sentence(run, slice, language));
        notes.extend(notes::ending(subject, run, slice));
        (worked_examples(slice, run.target, language), notes)
    });
    let mut groups = Vec::new();
    for series in all_series {
        let (examples, notes) = series.shown;
        let item = |WorkedExample { title, steps }| Item::WorkedExample {
            title: title.into(),
            steps: steps.into_iter().map(Into::into).collect(),
        };
        groups.push((series.runs, examples.into_iter().map(item).chain(notes.into_iter().map(Item::Note)).collect()));
    }
    Ok(subject.context.compared(groups, 0))
}

/// Explains the slice's growths and moves, in the order that they happened.
fn worked_examples(slice: &SliceHistory, target: Target, language: Language) -> Vec<WorkedExample> {
    let moves_after = |growths: usize| {
        slice.moves.iter().filter(move |moved| moved.after == growths).map(|moved| explain_move(moved, language))
    };
    let mut examples = Vec::from_iter(moves_after(0));
    for (at, growth) in slice.growths.iter().enumerate() {
        let moves_later = slice.circumstances[at].storage == Storage::Returned;
        examples.push(Explainer { language, target, element: slice.element.growth, moves_later, growth }.explain());
        examples.extend(moves_after(at + 1));
    }
    examples
}

fn explain_move(moved: &Move, language: Language) -> WorkedExample {
    let (Header { len, cap }, result) = (moved.old, moved.new.cap);
    let (copied, bytes) = (language.bytes(moved.copied), language.bytes(moved.allocation.bytes));
    let size = if cap == result {
        say!(language, explain.move_keeps_capacity, cap, bytes)
    } else {
        say!(language, explain.move_to_class, copied, bytes, result)
    };
    WorkedExample {
        title: say!(language, explain.move_title, len, cap, result),
        steps: vec![say!(language, explain.must_move, copied), size],
    }
}

/// Writes the steps of one growth.
struct Explainer<'a> {
    language: Language,
    target: Target,
    element: Element,
    /// Whether a slice that is in a stack buffer will be moved to the heap where it is returned or assigned.
    moves_later: bool,
    growth: &'a Growth,
}

impl Explainer<'_> {
    fn explain(&self) -> WorkedExample {
        let (language, Growth { old, new, .. }) = (self.language, *self.growth);
        let (len, cap, needed, result, count) = (old.len, old.cap, new.len, new.cap, new.len.saturating_sub(old.len));
        let added = language.elements(count);
        let (title, mut steps) = match self.growth.rule {
            Rule::Library { .. } => (say!(language, explain.library_title, len, cap, result), vec![self.rule()]),
            _ => (
                say!(language, explain.title, added, len, cap, result),
                vec![say!(language, explain.must_grow, len, count, needed, cap), self.rule()],
            ),
        };
        match self.growth.rule {
            Rule::Library { rounded: false } => steps.push(say!(language, explain.library_exact, result)),
            Rule::Library { rounded: true } => steps.extend([self.rounding(), self.capacity()]),
            // A growth that allocates nothing, such as one into a stack buffer, has no bytes to round up.
            _ if self.growth.allocation.rounding == Rounding::Nothing => {}
            _ => {
                steps.push(self.bytes());
                steps.extend(self.allocation_header());
                steps.extend([self.rounding(), self.capacity()]);
            }
        }
        if self.growth.copied > 0 {
            let (elements, bytes) =
                (language.elements(self.growth.copied / self.element.size), language.bytes(self.growth.copied));
            steps.push(match self.growth.rule {
                Rule::Library { .. } => say!(language, explain.library_copies, bytes),
                _ => say!(language, explain.copies, elements, bytes),
            });
        }
        WorkedExample { title, steps }
    }

    /// The step that picks the target capacity.
    fn rule(&self) -> String {
        let (language, Growth { old, new, rule, target, .. }) = (self.language, *self.growth);
        let (cap, needed, result, threshold, size) =
            (old.cap, new.len, new.cap, self.target.release().threshold(), self.element.size);
        let measured = if self.target.has(Feature::ThresholdOnCapacity) {
            say!(language, explain.old_capacity, cap)
        } else {
            say!(language, explain.old_length, len = old.len)
        };
        let (doubled, bytes) = (cap.saturating_mul(2), needed.saturating_mul(size));
        match rule {
            Rule::Needed if cap == 0 => say!(language, explain.nothing_to_double, target),
            Rule::Needed => say!(language, explain.double_too_little, cap, doubled, target),
            Rule::Overflow => say!(language, explain.overflow, target),
            Rule::Double => say!(language, explain.doubles, measured, threshold, cap, target),
            Rule::Quarter | Rule::Smooth => {
                let sums = self.sums().join(&say!(language, explain.then));
                say!(language, explain.smaller_steps, measured, threshold, needed, sums)
            }
            Rule::Library { .. } => say!(language, explain.library_rule, bytes = language.bytes(target)),
            Rule::ZeroSize => say!(language, explain.zero_size, result),
            Rule::Stack(Buffer::Whole) if self.moves_later => {
                say!(language, explain.whole_buffer_for_now, buffer = STACK_BUFFER_BYTES, size, result)
            }
            Rule::Stack(Buffer::Whole) => {
                say!(language, explain.whole_buffer, buffer = STACK_BUFFER_BYTES, size, result)
            }
            Rule::Stack(Buffer::ByClass) => {
                let class = self.target.allocate(bytes, self.element.pointers).bytes;
                say!(language, explain.buffer_by_class, buffer = STACK_BUFFER_BYTES, needed, size, bytes, class, result)
            }
        }
    }

    /// For a slice that no longer doubles, one sum for each time that Go applies the rule, such as "1024 + 1024 ÷ 4 =
    /// 1280".
    fn sums(&self) -> Vec<String> {
        let Growth { old, rule, target, .. } = *self.growth;
        let capacities =
            std::iter::successors(Some(old.cap), |cap| Some(rule.step(*cap))).take_while(|cap| *cap < target);
        let sum = |cap| {
            if rule == Rule::Smooth { format!("{cap} + ({cap} + 768) ÷ 4") } else { format!("{cap} + {cap} ÷ 4") }
        };
        capacities.map(|cap| format!("{} = {}", sum(cap), rule.step(cap))).collect()
    }

    /// The step that converts the target capacity to bytes.
    fn bytes(&self) -> String {
        let (target, size, bytes) = (self.growth.target, self.element.size, self.growth.allocation.requested);
        let each = self.language.bytes(size);
        say!(self.language, explain.bytes, each, target, size, bytes)
    }

    /// The step that adds the allocator's header, if the array gets one.
    fn allocation_header(&self) -> Option<String> {
        let (allocation, most) = (self.growth.allocation, self.target.largest_headerless());
        let (bytes, header, total) =
            (allocation.requested, allocation.header, allocation.requested + allocation.header);
        (header > 0).then(|| say!(self.language, explain.header, most, bytes, header, total))
    }

    /// The step that rounds the bytes up to a size class or to whole pages.
    fn rounding(&self) -> String {
        let (language, allocation) = (self.language, self.growth.allocation);
        let (wanted, bytes) = (allocation.requested + allocation.header, allocation.bytes);
        let below =
            self.target.release().size_classes().map(|class| class.bytes).take_while(|class| *class < bytes).last();
        match (allocation.rounding, below) {
            (Rounding::Pages(pages), _) => say!(language, explain.whole_pages, page = PAGE_BYTES, pages, bytes),
            _ if wanted == bytes => say!(language, explain.exact_class, bytes),
            (_, Some(below)) => say!(language, explain.rounded_up, wanted, below, bytes),
            (_, None) => say!(language, explain.smallest_class, bytes),
        }
    }

    /// The step that converts the rounded bytes back to a capacity.
    fn capacity(&self) -> String {
        let (language, allocation, size, cap) =
            (self.language, self.growth.allocation, self.element.size, self.growth.new.cap);
        let usable = if allocation.header > 0 {
            format!("({} − {})", allocation.bytes, allocation.header)
        } else {
            allocation.bytes.to_string()
        };
        let left = language.bytes(allocation.usable() % size);
        if allocation.usable() % size == 0 {
            say!(language, explain.all_room, room = usable, size, cap)
        } else {
            say!(language, explain.room_left_over, room = usable, size, cap, left)
        }
    }
}
