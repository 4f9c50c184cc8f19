//! `explain`: the arithmetic of each growth, as a worked example.

use super::document::Item;
use super::series::Subject;
use super::{Language, escape, notes, say};
use crate::diagnostic::Result;
use crate::runtime::{
    Buffer, Element, Feature, Growth, Header, PAGE_BYTES, Rounding, Rule, STACK_BUFFER_BYTES, Storage, Target,
};
use crate::trace::Move;

pub(super) fn items(subject: &Subject<'_>) -> Result<Vec<Item>> {
    let language = subject.language();
    subject.context.check_size(subject.histories.iter().map(|(_, slice)| 6 * slice.growths.len()).sum())?;
    let all = subject.series(|run, slice| {
        let (target, element) = (run.target, slice.element.growth);
        let moves_after = |count| {
            slice.moves.iter().filter(move |moved| moved.after == count).map(|moved| worked_move(moved, language))
        };
        let example = |(at, growth): (usize, _)| {
            let leaves = slice.circumstances[at].storage == Storage::Returned;
            [Example { language, target, element, leaves, growth }.worked()].into_iter().chain(moves_after(at + 1))
        };
        (
            moves_after(0).chain(slice.growths.iter().enumerate().flat_map(example)).collect::<Vec<_>>(),
            Vec::from_iter(
                escape::in_one_sentence(run, slice, language).into_iter().chain(notes::ending(subject, run, slice)),
            ),
        )
    });
    let (mut items, comparing) = (Vec::new(), all.len() > 1);
    for series in all {
        items.extend(comparing.then_some(Item::Heading(series.label)));
        items.extend(
            series
                .shown
                .0
                .into_iter()
                .map(|(title, steps)| Item::Steps(title.into(), steps.into_iter().map(Into::into).collect())),
        );
        items.extend(series.shown.1.into_iter().map(Item::Note));
    }
    Ok(items)
}

fn worked_move(moved: &Move, language: Language) -> (String, Vec<String>) {
    let (Header { len, cap }, result) = (moved.old, moved.new.cap);
    let (copied, bytes) = (language.bytes(moved.copied), language.bytes(moved.allocation.bytes));
    let size = if cap == result {
        say!(language, explain.move_keeps_capacity, cap, bytes)
    } else {
        say!(language, explain.move_to_class, copied, bytes, result)
    };
    (say!(language, explain.move_title, len, cap, result), vec![say!(language, explain.must_move, copied), size])
}

struct Example<'a> {
    language: Language,
    target: Target,
    element: Element,
    /// Whether the slice moves to the heap when it is returned or assigned.
    leaves: bool,
    growth: &'a Growth,
}

impl Example<'_> {
    fn worked(&self) -> (String, Vec<String>) {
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
            _ if self.growth.allocation.rounding == Rounding::Nothing => {}
            _ => {
                steps.extend([self.bytes()].into_iter().chain(self.header()).chain([self.rounding(), self.capacity()]))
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
        (title, steps)
    }

    fn rule(&self) -> String {
        let (language, Growth { old, new, rule, target, .. }) = (self.language, *self.growth);
        let (cap, needed, result, threshold, size) =
            (old.cap, new.len, new.cap, self.target.release().threshold(), self.element.size);
        let measured = match (self.target.has(Feature::ThresholdOnCapacity), old.len) {
            (true, _) => say!(language, explain.old_capacity, cap),
            (false, len) => {
                say!(language, explain.old_length, len)
            }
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
            Rule::Stack(Buffer::Whole) if self.leaves => {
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

    fn sums(&self) -> Vec<String> {
        let Growth { old, rule, target, .. } = *self.growth;
        let capacities =
            std::iter::successors(Some(old.cap), |cap| Some(rule.step(*cap))).take_while(|cap| *cap < target);
        let sum = |cap| {
            if rule == Rule::Smooth { format!("{cap} + ({cap} + 768) ÷ 4") } else { format!("{cap} + {cap} ÷ 4") }
        };
        capacities.map(|cap| format!("{} = {}", sum(cap), rule.step(cap))).collect()
    }

    fn bytes(&self) -> String {
        let (target, size, bytes) = (self.growth.target, self.element.size, self.growth.allocation.requested);
        let each = self.language.bytes(size);
        say!(self.language, explain.bytes, each, target, size, bytes)
    }

    fn header(&self) -> Option<String> {
        let (allocation, most) = (self.growth.allocation, self.target.largest_headerless());
        let (bytes, header, total) =
            (allocation.requested, allocation.header, allocation.requested + allocation.header);
        (header > 0).then(|| say!(self.language, explain.header, most, bytes, header, total))
    }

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

    fn capacity(&self) -> String {
        let (language, allocation, size, cap) =
            (self.language, self.growth.allocation, self.element.size, self.growth.new.cap);
        let room = if allocation.header > 0 {
            format!("({} − {})", allocation.bytes, allocation.header)
        } else {
            allocation.bytes.to_string()
        };
        let left = language.bytes(allocation.usable() % size);
        if allocation.usable() % size == 0 {
            say!(language, explain.all_room, room, size, cap)
        } else {
            say!(language, explain.room_left_over, room, size, cap, left)
        }
    }
}
