//! Statements that pass a slice through a channel, a `bytes.Buffer`, an iterator or a `reflect.SliceHeader`, and assign
//! what comes out to a new variable.

use super::Generator;
use super::random::weight_if;
use super::types::BYTE;

impl Generator {
    pub(super) fn round_trip(&mut self) -> Option<String> {
        let ty = if self.chance(25) { BYTE.slice() } else { self.slice_type() };
        let (value, by, element) = (self.deeper(|g| g.slice_value(&ty, 0)), self.local_name("by"), ty.element()?);
        let (is_bytes, channel) = (ty == BYTE.slice(), format!("{by} := make(chan {ty}, 1)"));
        let header = format!(
            "var {by} {ty} = {value}\n{by}h := (*reflect.SliceHeader)(unsafe.Pointer(&{by}))\n{by}h.Cap = {by}h.Len"
        );
        let iterator = format!(
            "func(yield func({element}) bool) {{\nfor _, e := range {by} {{\nif !yield(e) {{\nreturn\n}}\n}}\n}}"
        );
        let (steps, result) = self.one_of(&[
            (2, &|_| Some((format!("{channel}\n{by} <- {value}"), format!("<-{by}")))),
            (2, &|_| {
                Some((
                    format!("{channel}\nselect {{\ncase {by} <- {value}:\ndefault:\n}}\nclose({by})"),
                    format!("<-{by}"),
                ))
            }),
            (2, &|_| Some((header.clone(), by.clone()))),
            (weight_if(is_bytes, 8), &|_| {
                Some((
                    format!("var {by} bytes.Buffer\n{by}.Write({value})\nfmt.Fprint(&{by}, 12)"),
                    format!("{by}.Bytes()"),
                ))
            }),
            (weight_if(is_bytes, 4), &|_| {
                Some((format!("{by} := bytes.NewBuffer({value})\n{by}.WriteByte('x')"), format!("{by}.Bytes()")))
            }),
            (weight_if(self.minor >= 23, 4), &|_| {
                Some((
                    format!("var {by} {ty} = {value}\nvar {by}s iter.Seq[{element}] = {iterator}"),
                    format!("slices.Collect({by}s)"),
                ))
            }),
        ]);
        self.burn(2);
        self.count_lines(steps.lines().count());
        Some(format!("{steps}\n{} := {ty}({result})\n", self.new_variable(&ty, 0)))
    }
}
