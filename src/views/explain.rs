//! `explain`: the arithmetic of each growth, as a worked example.

use super::document::Item;
use super::series::Subject;
use super::{Language, notes, say};
use crate::diagnostic::Result;
use crate::runtime::{Buffer, Element, Feature, Growth, PAGE_BYTES, Rounding, Rule, STACK_BUFFER_BYTES, Target};

pub(super) fn items(subject: &Subject<'_>) -> Result<Vec<Item>> {
    let language = subject.language();
    subject.context.check_size(subject.histories.iter().map(|(_, slice)| 6 * slice.growths.len()).sum())?;
    let all = subject.series(|run, slice| {
        let example = |growth| Example { language, target: run.target, element: slice.element.growth, growth }.worked();
        (slice.growths.iter().map(example).collect::<Vec<_>>(), notes::ending(subject, run, slice))
    });
    let (mut items, comparing) = (Vec::new(), all.len() > 1);
    for series in all {
        items.extend(comparing.then_some(Item::Heading(series.label)));
        items.extend(series.shown.0.into_iter().map(|(title, steps)| Item::Steps(title, steps)));
        items.extend(series.shown.1.map(Item::Note));
    }
    Ok(items)
}

struct Example<'a> {
    language: Language,
    target: Target,
    element: Element,
    growth: &'a Growth,
}

impl Example<'_> {
    fn worked(&self) -> (String, Vec<String>) {
        let (language, Growth { old, new, .. }) = (self.language, *self.growth);
        let (len, cap, needed, result, count) = (old.len, old.cap, new.len, new.cap, new.len - old.len);
        let added = language.elements(count);
        let title = say!(
            language,
            "Appending {added} at len {len}, cap {cap} gives cap {result}",
            "len {len}、cap {cap} 时追加 {added}，容量变为 {result}"
        );
        let mut steps = vec![
            say!(
                language,
                "The new length is {len} + {count} = {needed}. That is more than the capacity, {cap}, so the slice must grow.",
                "新长度是 {len} + {count} = {needed}，超过了容量 {cap}，所以必须扩容。"
            ),
            self.rule(),
        ];
        if self.growth.allocation.rounding != Rounding::Nothing {
            steps.extend([self.bytes()].into_iter().chain(self.header()).chain([self.rounding(), self.capacity()]));
        }
        if self.growth.copied > 0 {
            let (elements, bytes) = (language.elements(len), language.bytes(self.growth.copied));
            steps.push(say!(
                language,
                "Go copies the old contents, {elements} or {bytes}, into the new array.",
                "最后把原有的 {elements}（{bytes}）复制到新数组。"
            ));
        }
        (title, steps)
    }

    fn rule(&self) -> String {
        let (language, Growth { old, new, rule, target, .. }) = (self.language, *self.growth);
        let (cap, needed, result, threshold, size) =
            (old.cap, new.len, new.cap, self.target.release().threshold(), self.element.size);
        let measured = match (self.target.has(Feature::ThresholdOnCapacity), old.len) {
            (true, _) => say!(language, "The old capacity, {cap},", "原容量 {cap}"),
            (false, len) => {
                say!(language, "This release looks at the old length, {len}, which", "这个版本看的是原长度 {len}，它")
            }
        };
        let (doubled, bytes) = (cap.saturating_mul(2), needed.saturating_mul(size));
        match rule {
            Rule::Needed if cap == 0 => say!(
                language,
                "There is no capacity to double yet, so Go aims for exactly what is needed: {target}.",
                "原容量为 0，无从翻倍，所以目标容量就是所需长度 {target}。"
            ),
            Rule::Needed => say!(
                language,
                "Doubling would give 2 × {cap} = {doubled}, which is still too little, so Go aims for exactly what is needed: {target}.",
                "翻倍得到 2 × {cap} = {doubled}，仍然不够，所以目标容量就是所需长度 {target}。"
            ),
            Rule::Overflow => say!(
                language,
                "The usual rule would overflow an int, so Go aims for exactly what is needed: {target}.",
                "按通常的规则计算会使 int 溢出，所以目标容量就是所需长度 {target}。"
            ),
            Rule::Double => say!(
                language,
                "{measured} is below {threshold}, so Go aims for double the capacity: 2 × {cap} = {target}.",
                "{measured} 小于 {threshold}，所以容量翻倍：2 × {cap} = {target}。"
            ),
            Rule::Quarter | Rule::Smooth => {
                let sums = self.sums().join(&say!(language, ", then ", "，再 "));
                say!(
                    language,
                    "{measured} has reached {threshold}, so doubling is over. Go grows the capacity in smaller steps, dropping fractions, until {needed} fits: {sums}.",
                    "{measured} 已达到 {threshold}，不再翻倍，而是小步增长（舍去小数）直到容得下 {needed}：{sums}。"
                )
            }
            Rule::ZeroSize => say!(
                language,
                "The elements take no memory, so Go allocates nothing and sets the capacity to the new length, {result}.",
                "元素不占内存，所以不做任何分配，容量直接取新长度 {result}。"
            ),
            Rule::Stack(Buffer::Whole) => say!(
                language,
                "The slice is empty and never escapes its function, so the compiler gives it a {STACK_BUFFER_BYTES}-byte buffer on the stack. {STACK_BUFFER_BYTES} ÷ {size} leaves room for {result}, and the heap is not touched.",
                "切片为空且不会逃逸，所以编译器给它一块 {STACK_BUFFER_BYTES} 字节的栈缓冲区。{STACK_BUFFER_BYTES} ÷ {size} 可放 {result} 个元素，不需要堆分配。"
            ),
            Rule::Stack(Buffer::ByClass) => {
                let class = self.target.allocate(bytes, self.element.pointers).bytes;
                say!(
                    language,
                    "The slice leaves its function at one point only, so until then it grows inside a {STACK_BUFFER_BYTES}-byte buffer on the stack, one size class at a time. {needed} × {size} = {bytes} bytes fit the class of {class}, which holds {result}.",
                    "切片只在一处离开函数，在那之前它在 {STACK_BUFFER_BYTES} 字节的栈缓冲区里按规格逐级增长。{needed} × {size} = {bytes} 字节，对应 {class} 字节的规格，可放 {result} 个元素。"
                )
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
        say!(
            self.language,
            "Each element takes {each}, so that comes to {target} × {size} = {bytes} bytes.",
            "每个元素占 {each}，共需 {target} × {size} = {bytes} 字节。"
        )
    }

    fn header(&self) -> Option<String> {
        let (allocation, most) = (self.growth.allocation, self.target.largest_headerless());
        let (bytes, header, total) =
            (allocation.requested, allocation.header, allocation.requested + allocation.header);
        (header > 0).then(|| say!(self.language, "The elements hold pointers and take more than {most} bytes, so the allocator puts a header in front for the garbage collector: {bytes} + {header} = {total} bytes.", "元素含有指针且总共超过 {most} 字节，分配器要在前面加一个供垃圾回收使用的头部：{bytes} + {header} = {total} 字节。"))
    }

    fn rounding(&self) -> String {
        let (language, allocation) = (self.language, self.growth.allocation);
        let (wanted, bytes) = (allocation.requested + allocation.header, allocation.bytes);
        let below =
            self.target.release().size_classes().map(|class| class.bytes).take_while(|class| *class < bytes).last();
        match (allocation.rounding, below) {
            (Rounding::Pages(pages), _) => say!(
                language,
                "That is too large for a size class, so the allocator hands out whole pages of {PAGE_BYTES} bytes: {pages} pages, or {bytes} bytes.",
                "这超出了所有内存规格，分配器按 {PAGE_BYTES} 字节的整页分配：{pages} 页，共 {bytes} 字节。"
            ),
            _ if wanted == bytes => say!(
                language,
                "The allocator hands out fixed sizes only, and {bytes} is one of its size classes, so nothing is rounded.",
                "分配器只提供固定的内存规格，{bytes} 字节恰好是其中之一，无需取整。"
            ),
            (_, Some(below)) => say!(
                language,
                "The allocator hands out fixed sizes only. {wanted} falls between the size classes {below} and {bytes}, so it is rounded up to {bytes}.",
                "分配器只提供固定的内存规格。{wanted} 介于 {below} 和 {bytes} 两个规格之间，所以向上取整为 {bytes} 字节。"
            ),
            (_, None) => say!(
                language,
                "The allocator hands out fixed sizes only, and the smallest size class is {bytes} bytes.",
                "分配器只提供固定的内存规格，最小的规格是 {bytes} 字节。"
            ),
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
            say!(
                language,
                "The slice gets all of that room: {room} ÷ {size} = {cap}, the new capacity.",
                "这些空间全部归切片所有：{room} ÷ {size} = {cap}，这就是新容量。"
            )
        } else {
            say!(
                language,
                "The slice gets all the whole elements that fit: {room} ÷ {size} = {cap}, the new capacity, with {left} left over.",
                "切片得到其中能放下的全部元素：{room} ÷ {size} = {cap}（余 {left}），这就是新容量。"
            )
        }
    }
}
