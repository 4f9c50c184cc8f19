//! Writes one random program's declarations. Its names end in its seed, so that many programs can share a file.

use fastrand::Rng;
use mdbook_slicegrow::runtime::{Feature, Release};

/// An element type, with sizes on both sides of the 32-byte buffer, with and without pointers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Element {
    Int,
    Byte,
    Rune,
    String,
    Triple,
    Wide,
}

impl Element {
    pub(crate) fn name(self) -> &'static str {
        ["int", "byte", "rune", "string", "[3]int16", "[5]int64"][self as usize]
    }
}

/// A function that the generated code may call.
#[derive(Clone)]
pub(crate) struct Helper {
    pub(crate) name: String,
    /// After its slices it takes one `int`.
    pub(crate) slices: usize,
    pub(crate) results: usize,
}

pub(crate) struct Generator {
    pub(crate) rng: Rng,
    pub(crate) seed: u64,
    pub(crate) release: Release,
    pub(crate) element: Element,
    pub(crate) text: String,
    pub(crate) helpers: Vec<Helper>,
    /// What is in scope: places that hold a slice, and `int`s.
    pub(crate) slices: Vec<String>,
    pub(crate) numbers: Vec<String>,
    /// How many slices the current function returns.
    pub(crate) results: usize,
    pub(crate) loops: usize,
    /// In 100, how often an observation prints the slice itself, which makes it escape.
    pub(crate) printing: u32,
    pub(crate) depth: usize,
    names: u32,
}

pub(crate) fn has_slices_package(release: Release) -> bool {
    release.has(Feature::MinMaxClear)
}

pub(crate) fn declarations(seed: u64, release: Release) -> String {
    use Element::*;
    let mut rng = Rng::with_seed(seed);
    let element = [Int, Int, Int, Int, Byte, Byte, Byte, Rune, String, Triple, Wide][rng.usize(..11)];
    let printing = [0, 0, 10, 50][rng.usize(..4)];
    let (text, helpers, slices, numbers) = Default::default();
    let mut generator = Generator {
        rng,
        seed,
        release,
        element,
        text,
        helpers,
        slices,
        numbers,
        results: 0,
        loops: 0,
        printing,
        depth: 0,
        names: 0,
    };
    generator.fixtures();
    for _ in 0..generator.rng.usize(..4) {
        generator.helper();
    }
    generator.line(&format!("func start{seed}() {{"));
    generator.function_body(&[], 0, 4..12);
    generator.text + "\n"
}

impl Generator {
    pub(crate) fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "\t".repeat(self.depth));
    }

    pub(crate) fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())].clone()
    }

    pub(crate) fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub(crate) fn ty(&self) -> String {
        format!("[]{}", self.element.name())
    }

    fn fixtures(&mut self) {
        let (seed, ty, element) = (self.seed, self.ty(), self.element.name());
        self.text += &format!(
            "var kept{seed} {ty}\n\nvar word{seed} = \"héllo\"\n\ntype small{seed} struct{{ items {ty} }}\n\n\
             type large{seed} struct {{\n\titems {ty}\n\ta, b int\n}}\n\n\
             func (h *small{seed}) push(v {element}) {{ h.items = append(h.items, v) }}\n\n\
             func (h small{seed}) with(v {element}) {ty} {{ return append(h.items, v) }}\n\n"
        );
        if self.release.has(Feature::Generics) {
            self.text += &format!("func add{seed}[T any](s []T, v T) []T {{ return append(s, v) }}\n\n");
        }
    }

    fn helper(&mut self) {
        let helper = Helper {
            name: format!("{}_{}", self.name("f"), self.seed),
            slices: self.pick(&[0, 1, 1, 2]),
            results: self.pick(&[0, 1, 1, 1, 2]),
        };
        if self.chance(30) {
            self.line("//go:noinline");
        }
        self.function(&format!("func {}", helper.name), &helper);
        self.line("");
        self.helpers.push(helper);
    }

    /// Writes a declaration or a literal that starts with `opening`.
    pub(crate) fn function(&mut self, opening: &str, helper: &Helper) {
        let (ty, count) = (self.ty(), self.name("n"));
        let mut own: Vec<_> = (0..helper.slices).map(|_| self.name("p")).collect();
        let params: String = own.iter().map(|name| format!("{name} {ty}, ")).collect();
        let named = self.chance(20);
        let names: Vec<_> = (0..helper.results).map(|_| if named { self.name("r") } else { String::new() }).collect();
        let results: Vec<_> = names.iter().map(|name| format!("{name} {ty}")).collect();
        self.line(&format!("{opening}({params}{count} int) ({}) {{", results.join(",")));
        own.extend(names.into_iter().filter(|_| named));
        self.numbers.push(count);
        let size = self.pick(&[0..2, 1..3, 2..7]);
        self.function_body(&own, helper.results, size);
        self.numbers.pop();
    }

    fn function_body(&mut self, own: &[String], results: usize, size: std::ops::Range<usize>) {
        let outer = (self.slices.len(), std::mem::replace(&mut self.results, results), std::mem::take(&mut self.loops));
        self.slices.extend_from_slice(own);
        let count = self.rng.usize(size);
        self.block(count, results > 0);
        self.line("}");
        self.slices.truncate(outer.0);
        (self.results, self.loops) = (outer.1, outer.2);
    }
}
