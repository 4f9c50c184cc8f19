//! Expressions that make, grow, reslice and convert slices. A function with a parameter `min_len` writes an expression
//! whose value has at least that many elements.

use super::Generator;
use super::access_paths::AccessPath;
use super::random::weight_if;
use super::text::{list, primary};
use super::types::{BYTE, RUNE, Type};

fn element_of(slice: &Type) -> Type {
    slice.element().expect("the type is a slice")
}

impl Generator {
    pub(super) fn slice_value(&mut self, ty: &Type, min_len: usize) -> String {
        self.deeper(|g| {
            let (nests, any_length) = (g.may_nest(), min_len == 0);
            let is_outermost = g.expression_depth == 1;
            g.one_of(&[
                (if is_outermost { 14 } else { 30 }, &|g| {
                    Some(g.readable_path(|path| path.ty == *ty && path.min_len >= min_len)?.text)
                }),
                (weight_if(nests, 14), &|g| Some(g.append(ty, min_len))),
                (7, &|g| g.reslice(ty, min_len)),
                (3, &|g| g.slice_of_array(ty, min_len)),
                (4, &|g| Some(g.slice_literal(ty, min_len))),
                (4, &|g| Some(g.make(ty, min_len))),
                (weight_if(any_length, 2), &|_| Some(format!("{ty}(nil)"))),
                (weight_if(any_length, 3 * g.call_weight()), &|g| g.call_for(ty)),
                (weight_if(nests, 2), &|g| g.slice_conversion(ty, min_len)),
                (10, &|g| g.string_conversion(ty, min_len)),
                (weight_if(nests && any_length, 2), &|g| g.library_value(ty)),
                (weight_if(nests && any_length, 1), &|g| g.part_of_value(ty)),
                (weight_if(nests && any_length, 1), &|g| Some(format!("{}[1:]", primary(&g.slice_value(ty, 1))))),
            ])
        })
    }

    pub(super) fn append(&mut self, ty: &Type, min_len: usize) -> String {
        let (operands, added) = self.appended(ty);
        let base = match min_len.saturating_sub(added) {
            0 if self.chance(28) => self.empty_slice(ty),
            missing => self.slice_value(ty, missing),
        };
        format!("append({base}{operands})")
    }

    /// Writes the text that follows the first operand of an `append`, such as `, 1, 2` or `, t...`. Also returns how
    /// many elements that adds at least.
    pub(super) fn appended(&mut self, ty: &Type) -> (String, usize) {
        self.burn(1);
        let element = element_of(ty);
        if self.chance(11) {
            let spread = self.one_of(&[
                (4, &|g| Some(g.addend(ty))),
                (weight_if(element == BYTE, 3), &|g| Some(g.addend(&Type::String))),
                (1, &|g| Some(format!("make({ty}, {})", g.value(&Type::Count)))),
            ]);
            return (format!(", {spread}..."), 0);
        }
        let counts: &[usize] = if self.chance(96) { &[1, 1, 1, 1, 1, 1, 2, 2, 3] } else { &[0, 4, 5] };
        let elements = self.several(counts, |g| format!(", {}", g.deeper(|g| g.assignable(&element))));
        (elements.concat(), elements.len())
    }

    pub(super) fn empty_slice(&mut self, ty: &Type) -> String {
        self.pick(&[format!("{ty}(nil)"), format!("{ty}(nil)"), format!("{ty}{{}}"), format!("make({ty}, 0)")])
    }

    pub(super) fn slice_literal(&mut self, ty: &Type, min_len: usize) -> String {
        let element = element_of(ty);
        let counts: &[usize] = if element.is_ordered() { &[0, 1, 2, 3, 3, 4, 5] } else { &[0, 1, 1, 1, 2, 2] };
        let mut elements = self.several(counts, |g| g.element_in_literal(&element));
        if elements.len() < min_len || self.chance(6) {
            let key = elements.len().max(min_len.saturating_sub(1)) + self.pick(&[0, 0, 1, 3]);
            let value = self.element_in_literal(&element);
            elements.push(if key == elements.len() { value } else { format!("{key}: {value}") });
        }
        format!("{ty}{{{}}}", list(elements))
    }

    /// A call of `make`, with constant or computed sizes. Both are needed, because only from Go 1.25 can a computed
    /// size get a stack buffer.
    fn make(&mut self, ty: &Type, min_len: usize) -> String {
        let length = min_len + self.pick(&[0, 0, 1, 2, 3]);
        let sizes = self.one_of(&[
            (3, &|_| Some(length.to_string())),
            (4, &|g| Some(format!("{length}, {}", length + g.pick(&[0, 1, 1, 2, 3, 4, 8, 33])))),
            (3, &|g| Some(g.size_from(min_len))),
            (3, &|g| Some(format!("{length}, {}", g.size_from(length)))),
        ]);
        format!("make({ty}, {sizes})")
    }

    /// A size for `make` that is at least `least`, and is often not constant.
    fn size_from(&mut self, least: usize) -> String {
        let size = self.one_of(&[
            (1, &|g| Some(g.value(&Type::Count))),
            (1, &|g| Some(format!("len({})", g.readable_path(|path| path.ty.is_slice())?.text))),
        ]);
        self.burn(1);
        if least == 0 { size } else { format!("{size}+{least}") }
    }

    fn reslice(&mut self, ty: &Type, min_len: usize) -> Option<String> {
        let path = self.readable_path(|path| path.ty == *ty)?;
        self.reslice_of(&path, min_len)
    }

    /// A slice expression such as `s[1:len(s)]` on `path`, with the guards that its bounds need.
    pub(super) fn reslice_of(&mut self, path: &AccessPath, min_len: usize) -> Option<String> {
        let slice = &path.text;
        // Bounds such as `len(s)-1` can panic, because a call in the same statement may change `s` after its length is
        // read. So initializers, which must not panic, don't use them.
        let (relative, by_capacity) = (!self.in_initializer, !self.in_initializer && self.current.reads_cap);
        let bounds = self.first_of(&[
            (weight_if(min_len == 0, 3), &|g| Some(g.pick(&[":0", ":0", ":0", "0:0", ":0:0"]).to_owned())),
            (if path.min_len > 0 { 10 } else { 4 }, &|g| {
                let length = path.min_len.max(min_len + g.rng.usize(..3));
                g.guard_length(path, length)?;
                Some(g.bounds_within(length, min_len))
            }),
            (weight_if(relative, 3), &|g| {
                g.guard_length(path, min_len)?;
                let length = format!("len({slice})");
                let bounds = g.pick(&[":", "0:", ":#", "0:#", ":#:#", ":#:#"]);
                Some(bounds.replace('#', &length))
            }),
            (weight_if(relative, 3), &|g| {
                g.guard_length(path, min_len + 1)?;
                Some(format!(":len({slice})-1"))
            }),
            (weight_if(relative && min_len == 0, 2), &|g| {
                Some(g.pick(&[format!(":len({slice})/2"), format!("len({slice})/2:"), format!("len({slice}):")]))
            }),
            (weight_if(by_capacity && min_len <= path.min_len, 2), &|g| {
                g.afford_doubling()?;
                Some(format!(":cap({slice})"))
            }),
            (weight_if(by_capacity && min_len <= path.min_len, 1), &|g| {
                g.guard(&format!("len({slice}) < cap({slice})"))?;
                Some(format!(":len({slice})+1"))
            }),
        ])?;
        Some(format!("{}[{bounds}]", primary(slice)))
    }

    /// Constant bounds such as `1:3` that select at least `min_len` of `length` elements.
    fn bounds_within(&mut self, length: usize, min_len: usize) -> String {
        let low = self.rng.usize(..=length - min_len).min(self.rng.usize(..3));
        let high = self.rng.usize(low + min_len..=length);
        let from = if low == 0 && self.chance(80) { String::new() } else { low.to_string() };
        match self.rng.u32(..4) {
            0 => format!("{from}:"),
            1 => format!("{from}:{high}:{}", self.rng.usize(high..=length)),
            _ => format!("{from}:{high}"),
        }
    }

    fn slice_of_array(&mut self, ty: &Type, min_len: usize) -> Option<String> {
        let length_of = |path: &AccessPath| match &path.ty {
            Type::Array(length, element) if element.slice() == *ty && *length >= min_len => Some(*length),
            _ => None,
        };
        let array = self.readable_path(|path| path.is_addressable() && length_of(path).is_some())?;
        Some(format!("{}[{}]", array.selector, self.bounds_within(length_of(&array)?, min_len)))
    }

    /// A conversion to `ty` from another slice type with the same elements, or sometimes from `ty` itself.
    fn slice_conversion(&mut self, ty: &Type, min_len: usize) -> Option<String> {
        let source = if *ty == ty.underlying() { self.slice_type_of(&element_of(ty)) } else { ty.underlying() };
        (source != *ty || self.chance(30)).then(|| format!("{ty}({})", self.slice_value(&source, min_len)))
    }

    /// A conversion of a string to `ty`, if that is a slice of bytes or runes.
    pub(super) fn string_conversion(&mut self, ty: &Type, min_len: usize) -> Option<String> {
        if !matches!(element_of(ty), BYTE | RUNE) || ty.constraint().is_some() {
            return None;
        }
        let padding = format!("\"{}\"", "xyz".repeat(min_len.div_ceil(3)));
        let text = self.one_of(&[
            (3, &|g| Some(g.string_constant())),
            (4, &|g| Some(g.value(&Type::String))),
            (weight_if(self.may_nest(), 2), &|g| Some(g.concatenation())),
        ]);
        Some(if min_len == 0 { format!("{ty}({text})") } else { format!("{ty}({text} + {padding})") })
    }

    pub(super) fn copy(&mut self) -> Option<String> {
        let ty = self.readable_path(|path| path.ty.is_slice())?.ty;
        let source = if element_of(&ty) == BYTE && self.chance(30) { Type::String } else { ty.clone() };
        self.deeper(|g| Some(format!("copy({}, {})", g.value(&ty), g.value(&source))))
    }
}
