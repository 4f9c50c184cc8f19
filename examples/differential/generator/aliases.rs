//! Statements in which an array is written to, or kept alive, by something other than its slice's variable. That may be
//! a method that the library calls, a closure, a deferred call, a channel, a pointer to an element or a slice with no
//! capacity. These statements test that the memory view follows every such alias.

use super::Generator;
use super::random::weight_if;
use super::types::INT;

impl Generator {
    /// Declares an `[]int`, uses it through one kind of alias, and then assigns it to a new variable in scope.
    pub(super) fn aliasing_statements(&mut self) -> Option<String> {
        let elements = self.several(&[1, 1, 2, 3, 4], |g| g.rng.u32(..50).to_string()).join(", ");
        let (s, other, more) = (self.local_name("by"), self.local_name("by"), self.rng.u32(50..99));
        let grow = format!("{s} = append({s}, {more})");
        let may_defer = self.current.loops.is_empty();
        let steps = self.one_of(&[
            (3, &|g| {
                let (order, receiver) = (g.package_name("Order"), g.pick(&["", "*"]));
                let (own, address) = if receiver.is_empty() { ("o", "") } else { ("(*o)", "&") };
                g.declare(&format!(
                    "type {order} []int\n\nfunc (o {receiver}{order}) Len() int {{\nreturn len({own})\n}}\n\n\
                     func (o {receiver}{order}) Less(i, j int) bool {{\nreturn {own}[i] < {own}[j]\n}}\n\n\
                     func (o {receiver}{order}) Swap(i, j int) {{\n{own}[i], {own}[j] = {own}[j], {own}[i]\n}}"
                ));
                Some(format!("{other} := {order}({s})\nsort.Sort({address}{other})"))
            }),
            (2, &|_| {
                Some(format!(
                    "sort.Slice({s}, func(i, j int) bool {{\n\
                     {other} := {s}[i:]\nreturn {other}[0] > {s}[j]\n}})"
                ))
            }),
            (weight_if(self.minor >= 21, 3), &|_| {
                let sum = "func(old []int, n int) int {\nreturn old[0] + n\n}";
                Some(format!(
                    "{other} := func() int {{\n{grow}\nreturn 1\n}}\n\
                     {other}n := {sum}({s}[:1], {other}())\n{s}[0] = {other}n"
                ))
            }),
            (3, &|_| Some(format!("{other} := &{s}[0]\n{grow}\n*{other} = {more}\n{s}[1] = *{other}"))),
            (2, &|_| Some(format!("{other} := {s}[:0:0]\n{grow}\n{s} = append({other}, {s}...)"))),
            (2, &|_| {
                Some(format!("{other} := make(chan []int, 1)\n{other} <- {s}\n{grow}\n{s}[0] = (<-{other})[0] + 1"))
            }),
            (2, &|_| Some(format!("if copy({s}, []int{{{more}}}) > 1 {{\n{s} = nil\n}}"))),
            (2, &|_| Some(format!("for {other} := 0; {other} < 3; {grow} {{\n{other}++\n{s}[0]++\n}}"))),
            (weight_if(may_defer, 2), &|_| Some(format!("defer sort.Ints({s})"))),
            (weight_if(may_defer, 2), &|_| {
                Some(format!("defer func({other} []int) {{\n{other}[0] = {more}\n}}({s})\n{grow}"))
            }),
        ]);
        self.burn(8);
        self.count_lines(steps.lines().count());
        Some(format!("{s} := []int{{{elements}}}\n{steps}\n{} := {s}\n", self.new_variable(&INT.slice(), 0)))
    }
}
