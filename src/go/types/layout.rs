//! Sizes, alignment and offsets: Go's in bytes, and the evaluator's in cells.

use super::{Shape, Type, Types};
use crate::limits;
use crate::runtime::Element;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) size: u64,
    pub(crate) align: u64,
    pub(crate) pointers: bool,
    pub(crate) comparable: bool,
    /// How many cells hold a value in the evaluator: one for each number or pointer in it.
    pub(crate) cells: u64,
    /// Whether every cell is an unsigned byte.
    pub(crate) bytewise: bool,
    /// Whether values are equal exactly when their cells are.
    pub(crate) bitwise: bool,
    depth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unmeasurable {
    Recursive,
    TooLarge,
    TooDeep,
}

const EMPTY: Layout =
    Layout { size: 0, align: 1, pointers: false, comparable: true, cells: 0, bytewise: true, bitwise: true, depth: 0 };

/// Where a field starts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Offset {
    pub(crate) bytes: u64,
    pub(crate) cells: u64,
}

impl Types {
    /// The layout of a type that [`Self::measure`] accepts, as the checker makes sure all types are.
    #[inline]
    pub(crate) fn layout(&self, ty: Type) -> Layout {
        self.entry(ty).layout.get().unwrap_or_else(|| self.measure(ty).unwrap_or(EMPTY))
    }

    #[inline]
    pub(crate) fn cells(&self, ty: Type) -> usize {
        self.layout(ty).cells as usize
    }

    pub(crate) fn as_element(&self, ty: Type) -> Element {
        let layout = self.layout(ty);
        Element { size: layout.size, pointers: layout.pointers }
    }

    /// The offsets of a struct's fields, or of a tuple's values.
    pub(crate) fn offsets(&self, ty: Type) -> Vec<Offset> {
        let mut end = Offset { bytes: 0, cells: 0 };
        let place = |part| {
            let layout = self.layout(part);
            let start = Offset { bytes: end.bytes.next_multiple_of(layout.align), cells: end.cells };
            end = Offset { bytes: start.bytes + layout.size, cells: start.cells + layout.cells };
            start
        };
        self.shape(ty).parts().into_iter().map(place).collect()
    }

    #[inline(never)]
    pub(crate) fn measure(&self, ty: Type) -> Result<Layout, Unmeasurable> {
        self.measure_inside(ty, &mut Vec::new())
    }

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
        // The compiler's own bound on a type.
        if layout.size > self.arch.max_int().min((1 << 50) - 1) {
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
            Shape::Complex(bits) => number(bits / 8, bits / 16),
            Shape::Pointer(_) | Shape::UnsafePointer | Shape::Chan(..) => words(1, true),
            Shape::Map(..) | Shape::Func(_) | Shape::Nil => words(1, false),
            Shape::String | Shape::Interface(_) => words(2, true),
            Shape::Slice(_) => words(3, false),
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
                Layout { bitwise: whole.bitwise && fields.iter().all(|field| &*field.name != "_"), ..whole }
            }
            Shape::Tuple(_) => self.measure_fields(shape.parts(), enclosing)?,
            Shape::Pending => return Err(Unmeasurable::Recursive),
        })
    }

    fn measure_fields(&self, fields: Vec<Type>, enclosing: &mut Vec<Type>) -> Result<Layout, Unmeasurable> {
        let mut whole = EMPTY;
        let mut ends_empty = false;
        for field in fields {
            let field = self.measure_inside(field, enclosing)?;
            if whole.size >= 1 << 50 {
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
        // Otherwise the last field's address would point at the next object.
        let padding = u64::from(ends_empty && whole.size > 0);
        Ok(Layout { size: (whole.size + padding).next_multiple_of(whole.align), ..whole })
    }
}
