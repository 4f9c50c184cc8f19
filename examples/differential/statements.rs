//! Random statements.

use crate::generator::{Generator, Helper, has_slices_package};

const DEEPEST: usize = 3;

impl Generator {
    /// Ends by using each variable that it declared and, if it `returns`, with a `return`.
    pub(crate) fn block(&mut self, statements: usize, returns: bool) {
        let (slices, helpers) = (self.slices.len(), self.helpers.len());
        self.depth += 1;
        (0..statements).for_each(|_| self.statement());
        for at in slices..self.slices.len() {
            let s = self.slices[at].clone();
            if self.chance(if returns { 30 } else { 85 }) {
                self.observe(&s)
            } else {
                self.line(&format!("_ = len({s})"))
            }
        }
        if returns {
            self.return_statement();
        }
        self.depth -= 1;
        self.slices.truncate(slices);
        self.helpers.truncate(helpers);
    }

    fn return_statement(&mut self) {
        let results = self.results;
        let value = |_| self.existing().filter(|_| self.chance(65)).unwrap_or_else(|| self.slice());
        let values: Vec<_> = (0..results).map(value).collect();
        self.line(&format!("return {}", values.join(", ")));
    }

    fn observe(&mut self, s: &str) {
        let statement = match self.rng.u32(..10) {
            _ if self.chance(self.printing) => "fmt.Println(S, cap(S))",
            0..=5 => "fmt.Println(len(S), cap(S))",
            6 => "for _, v := range S { fmt.Print(v, \" \") }",
            7 => "for i := 0; i < len(S); i++ { fmt.Print(S[i], \" \") }",
            8 => "if len(S) > 0 { fmt.Println(S[len(S)-1], cap(S)) }",
            _ => "fmt.Println(len(S))",
        };
        self.line(&statement.replace('S', s));
    }

    fn statement(&mut self) {
        let Some(s) = self.existing().filter(|_| !self.chance(20)) else { return self.declaration() };
        let (seed, nests) = (self.seed, self.depth < DEEPEST);
        let statement = match self.rng.u32(..100) {
            0..=25 => format!("{s} = append({s}, {})", self.values()),
            26..=33 => format!("{s} = {}", self.slice()),
            34..=36 => format!("{s} = {}", self.cut(&s)),
            37 => format!("{s} = nil"),
            38..=44 => format!(
                "if len({s}) > 0 {{ {s}[{}] = {} }}",
                self.pick(&["0".to_owned(), format!("len({s})-1")]),
                self.value()
            ),
            45 => format!("copy({s}, {})", self.slice()),
            46 => format!("kept{seed} = {s}"),
            47 => format!("{s} = append({s}, {}...)", self.fresh()),
            48 => format!("if len({s}) > 0 {{ q := &{s}[0]; *q = {} }}", self.value()),
            49 if has_slices_package(self.release) => format!("fmt.Println(slices.Contains({s}, {}))", self.value()),
            50 => format!("defer func() {{ fmt.Println(cap({s})) }}()"),
            51 if self.chance(20) => format!("fmt.Println({s}[len({s})-1+{}])", self.rng.u32(..2)),
            52..=57 if !self.helpers.is_empty() => {
                let helper = self.pick(&self.helpers.clone());
                self.call(&helper)
            }
            58..=73 if nests => return self.repetition(&s),
            74..=83 if nests => return self.branch(),
            84 if nests => return self.switch(&s),
            85 | 86 if nests => return self.literal(),
            _ => return self.observe(&s),
        };
        self.line(&statement);
    }

    fn declaration(&mut self) {
        let (s, ty, seed) = (self.name("s"), self.ty(), self.seed);
        let (statement, place) = match self.rng.u32(..40) {
            0..=15 => (format!("var {s} {ty}"), s),
            16 => (format!("var {s} {}{seed}", self.pick(&["small", "large"])), format!("{s}.items")),
            17 => (format!("{s} := small{seed}{{{}}}; {s}.push({})", self.slice(), self.value()), format!("{s}.items")),
            18 => (format!("{s} := small{seed}{{{}}}.with({})", self.slice(), self.value()), s),
            19 => (format!("{s} := &small{seed}{{{}}}", self.slice()), format!("{s}.items")),
            20 => (format!("{s} := [2]{ty}{{{}}}", self.slice()), format!("{s}[0]")),
            21 => (format!("{s} := interface{{}}({}).({ty})", self.slice()), s),
            22 if self.chance(50) => (format!("{s} := map[int]{ty}{{1: {}}}", self.slice()), format!("{s}[1]")),
            23..=27 => match self.helper_with(2) {
                Some(helper) => (format!("{s}, _ := {}", self.call(&helper)), s),
                None => (format!("var {s} {ty}"), s),
            },
            _ => (format!("{s} := {}", self.slice()), s),
        };
        self.line(&statement);
        self.slices.push(place);
    }

    fn repetition(&mut self, s: &str) {
        let (i, appends) = (self.name("i"), self.chance(65));
        let header = if self.chance(80) {
            format!("for {i} := 0; {i} < {}; {i}++ {{", self.number())
        } else {
            format!("for {i} := range {s} {{ if {i} > 4 {{ break }}")
        };
        self.line(&header);
        self.numbers.push(i);
        self.loops += 1;
        if let Some(grown) = self.existing().filter(|_| appends) {
            let value = self.value();
            self.line(&format!("\t{grown} = append({grown}, {value})"));
        }
        let size = self.rng.usize(usize::from(!appends)..3);
        self.block(size, false);
        self.loops -= 1;
        self.numbers.pop();
        self.line("}");
    }

    fn branch(&mut self) {
        let (condition, size) = (self.condition(), self.rng.usize(..3));
        self.line(&format!("if {condition} {{"));
        let returns = self.chance(if self.results > 0 { 40 } else { 5 });
        self.block(size, returns);
        if !returns && self.loops > 0 && self.chance(30) {
            let jump = self.pick(&["\tbreak", "\tcontinue"]);
            self.line(jump);
        }
        if self.chance(30) {
            self.line("} else {");
            self.block(1, false);
        }
        self.line("}");
    }

    fn switch(&mut self, s: &str) {
        self.line(&format!("switch len({s}) {{"));
        for clause in ["default:", "case 0:", "case 1, 2:"] {
            self.line(clause);
            self.block(1, false);
        }
        self.line("}");
    }

    fn literal(&mut self) {
        let helper = Helper { name: self.name("g"), slices: self.rng.usize(..2), results: self.rng.usize(..2) };
        self.function(&format!("{} := func", helper.name), &helper);
        let call = self.call(&helper);
        self.line(&call);
        self.helpers.push(helper);
    }
}
