//! The sizes, alignments and field offsets of types.
//!
//! Each is known in two units. *Bytes* are what real Go uses (`CalcSize` in `types/size.go`). *Cells* are the 64-bit
//! slots in which the evaluator keeps values, one for each number or pointer. So `struct{ a bool; s []int }` has 32
//! bytes on a 64-bit system, and 4 cells.

use super::{Shape, Type, Types};
use crate::limits;
use crate::runtime::Element;

/// How the values of one type are stored and compared.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    /// The size in bytes, as `unsafe.Sizeof` gives it.
    pub(crate) size: u64,
    pub(crate) align: u64,
    /// Whether a value holds a pointer anywhere, as strings, slices and maps do.
    pub(crate) pointers: bool,
    /// Whether Go allows `==` between two values of the type.
    pub(crate) comparable: bool,
    /// How many cells hold a value in the evaluator: one for each number or pointer in it.
    pub(crate) cells: u64,
    /// Whether every cell of a value holds a `byte` or a `bool`, so that the evaluator can store it as plain bytes.
    pub(crate) bytewise: bool,
    /// Whether two values can be compared just by comparing their cells. Floats and strings, for example, can't.
    pub(crate) bitwise: bool,
    /// How many levels of arrays and structs the type has.
    depth: usize,
}

/// Why a type has no layout.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unmeasurable {
    /// The type contains itself, as `type T struct{ next T }` does.
    Recursive,
    TooLarge,
    TooDeep,
}

/// The compiler rejects a type of this many bytes or more on 64-bit systems (`MAXWIDTH` in `amd64/galign.go`).
const TOO_MANY_BYTES: u64 = 1 << 50;

/// The layout of `struct{}`.
const EMPTY: Layout =
    Layout { size: 0, align: 1, pointers: false, comparable: true, cells: 0, bytewise: true, bitwise: true, depth: 0 };

/// Where a field starts in its struct, in Go's bytes and in the evaluator's cells.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Offset {
    pub(crate) bytes: u64,
    pub(crate) cells: u64,
}

impl Types {
    /// The layout of `ty`. The checker has already rejected every type for which [`Self::measure`] fails.
    #[inline]
    pub(crate) fn layout(&self, ty: Type) -> Layout {
        self.entry(ty).layout.get().unwrap_or_else(|| self.measure(ty).unwrap_or(EMPTY))
    }

    #[inline]
    pub(crate) fn cells(&self, ty: Type) -> usize {
        self.layout(ty).cells as usize
    }

    /// What the growth engine needs to know about `ty` as the element of a slice.
    pub(crate) fn as_element(&self, ty: Type) -> Element {
        let layout = self.layout(ty);
        Element { size: layout.size, pointers: layout.pointers }
    }

    /// The size of a struct that the compiler or the runtime makes with fields of these types, and whether it has pointers.
    pub(crate) fn as_struct(&self, fields: Vec<Type>) -> Element {
        let layout = self.measure_fields(fields, &mut Vec::new()).unwrap_or(EMPTY);
        Element { size: layout.size, pointers: layout.pointers }
    }

    /// The offsets of a struct's fields, or of a tuple's values.
    pub(crate) fn offsets(&self, ty: Type) -> Vec<Offset> {
        let mut end = Offset { bytes: 0, cells: 0 };
        let mut offsets = Vec::new();
        for part in self.shape(ty).parts() {
            let layout = self.layout(part);
            let start = Offset { bytes: end.bytes.next_multiple_of(layout.align), cells: end.cells };
            end = Offset { bytes: start.bytes + layout.size, cells: start.cells + layout.cells };
            offsets.push(start);
        }
        offsets
    }

    /// Works out the layout of `ty`, or says why it has none.
    #[inline(never)]
    pub(crate) fn measure(&self, ty: Type) -> Result<Layout, Unmeasurable> {
        self.measure_inside(ty, &mut Vec::new())
    }

    /// Measures `ty` as a part of the `enclosing` types, which are still being measured.
    fn measure_inside(&self, ty: Type, enclosing: &mut Vec<Type>) -> Result<Layout, Unmeasurable> {
        if let Some(known) = self.entry(ty).layout.get() {
            return Ok(known);
        }
        if enclosing.contains(&ty) {
            return Err(Unmeasurable::Recursive);
        }
        if enclosing.len() > limits::NESTING {
            return Err(Unmeasurable::TooDeep);
        }
        enclosing.push(ty);
        let layout = self.measure_shape(self.shape(ty), enclosing)?;
        enclosing.pop();
        if layout.depth > limits::NESTING {
            return Err(Unmeasurable::TooDeep);
        }
        if layout.size > self.arch.max_int() || layout.size >= TOO_MANY_BYTES {
            return Err(Unmeasurable::TooLarge);
        }
        self.entry(ty).layout.set(Some(layout));
        Ok(layout)
    }

    fn measure_shape(&self, shape: &Shape, enclosing: &mut Vec<Type>) -> Result<Layout, Unmeasurable> {
        let word = self.arch.word();
        let number = |bytes: u8, align: u8| Layout {
            size: bytes.into(),
            align: word.min(align.into()),
            cells: 1,
            bytewise: false,
            ..EMPTY
        };
        let words = |cells, comparable| Layout {
            size: cells * word,
            align: word,
            pointers: true,
            comparable,
            cells,
            bytewise: false,
            bitwise: false,
            depth: 0,
        };
        Ok(match shape {
            Shape::Bool => Layout { bytewise: true, ..number(1, 1) },
            Shape::Int(int) => Layout { bytewise: int.bits == 8 && !int.signed, ..number(int.bits / 8, int.bits / 8) },
            Shape::Float(bits) => Layout { bitwise: false, ..number(bits / 8, bits / 8) },
            // A complex number is aligned like one of its two halves.
            Shape::Complex(bits) => number(bits / 8, bits / 16),
            Shape::Pointer(_) | Shape::UnsafePointer | Shape::Chan(..) => words(1, true),
            Shape::Map(..) | Shape::Func(_) | Shape::Nil => words(1, false),
            Shape::String | Shape::Interface(_) => words(2, true),
            Shape::Slice(_) => words(3, false),
            // Generic code as written never runs, so of a type parameter's layout only `comparable` matters.
            Shape::Parameter(constraint) => {
                let mut comparable = constraint.terms.is_some();
                for term in constraint.terms.iter().flatten() {
                    comparable &= self.measure_inside(term.ty, enclosing)?.comparable;
                }
                words(1, comparable || constraint.comparable)
            }
            Shape::Array(len, element) => {
                let element = self.measure_inside(*element, enclosing)?;
                Layout {
                    size: element.size.saturating_mul(*len),
                    cells: element.cells.saturating_mul(*len),
                    pointers: element.pointers && *len > 0,
                    depth: element.depth + 1,
                    ..element
                }
            }
            Shape::Struct(fields) => {
                let whole = self.measure_fields(shape.parts(), enclosing)?;
                // `==` ignores fields that are named `_`.
                Layout { bitwise: whole.bitwise && fields.iter().all(|field| &*field.name != "_"), ..whole }
            }
            Shape::Tuple(_) => self.measure_fields(shape.parts(), enclosing)?,
            Shape::Pending => return Err(Unmeasurable::Recursive),
        })
    }

    /// The layout of a struct or tuple whose fields have these types.
    fn measure_fields(&self, fields: Vec<Type>, enclosing: &mut Vec<Type>) -> Result<Layout, Unmeasurable> {
        let mut whole = EMPTY;
        let mut ends_empty = false;
        for field in fields {
            let field = self.measure_inside(field, enclosing)?;
            if whole.size >= TOO_MANY_BYTES {
                return Err(Unmeasurable::TooLarge);
            }
            whole = Layout {
                size: whole.size.next_multiple_of(field.align) + field.size,
                align: whole.align.max(field.align),
                pointers: whole.pointers || field.pointers,
                comparable: whole.comparable && field.comparable,
                cells: whole.cells + field.cells,
                bytewise: whole.bytewise && field.bytewise,
                bitwise: whole.bitwise && field.bitwise,
                depth: whole.depth.max(field.depth + 1),
            };
            ends_empty = field.size == 0;
        }
        // A struct that ends in a field of size zero gets a byte of padding. Otherwise that field's address would point
        // at the next object in memory.
        let padding = u64::from(ends_empty && whole.size > 0);
        Ok(Layout { size: (whole.size + padding).next_multiple_of(whole.align), ..whole })
    }
}
