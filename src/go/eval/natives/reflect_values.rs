//! The primitives behind `reflect.Value`, which `library/go/reflect_value.go` declares and documents. Most are methods of
//! its type `contents`, whose first two cells are the [`type_cell`] of a value and a pointer to the value.

use super::{Arguments, PendingTask, Rows};
use crate::go::code::type_cell;
use crate::go::eval::context::Context;
use crate::go::eval::heap::Pointer;
use crate::go::eval::values::interfaces::dynamic_type;
use crate::go::eval::values::slices::Slice;
use crate::go::eval::{CELL_BYTES, Flow, Value};
use crate::go::types::{Field, Shape, Type};
use crate::message::message;

pub(super) const ROWS: Rows = &[
    ("reflect.copyOf", |cx, args| {
        let (ty, value) = cx.unboxed(args.pair(0)).expect("it is not nil");
        // These two stand for real types of another kind.
        if ["reflect.rtype", "*runtime.failure"].contains(&&*cx.types.name(ty)) {
            return Err(cx.unsupported(message!(phrase.reflected_library_type)));
        }
        args.give(cx.allocate_value(ty, &value)?)
    }),
    ("reflect.contents.load", |cx, args| {
        let (ty, value) = cx.reflected(args.cells(0))?;
        if cx.types.shape(ty).is_interface() { args.give(value) } else { args.give(cx.boxed(ty, &value)?) }
    }),
    ("reflect.contents.cell", |cx, args| args.give(cx.heap.read(address(args) + args.cells(1)[0], 1))),
    ("reflect.contents.pointer", |cx, args| args.give(cx.heap.read(address(args), 1))),
    ("reflect.contents.text", |cx, args| args.give(cx.heap.read(address(args), 2))),
    ("reflect.contents.bytes", |cx, args| args.give(cx.heap.read(address(args), 3))),
    ("reflect.contents.capacity", |cx, args| {
        let cap = Slice::of(&cx.heap.read(address(args), 3)).cap;
        cx.check_capacity(cap)?;
        args.give(cap)
    }),
    ("reflect.contents.entries", |cx, args| args.give(cx.map_len(cx.heap.read(address(args), 1)[0]))),
    ("reflect.contents.element", |cx, args| {
        let ty = value_type(args.cells(0));
        let array = if cx.types.shape(ty).is_slice() { cx.heap.read(address(args), 1)[0] } else { address(args) };
        args.give(array + args.cells(1)[0] * cx.types.cells(cx.types.element(ty)) as u64)
    }),
    ("reflect.contents.sliced", sliced),
    ("reflect.contents.fields", |cx, args| args.give(fields(cx, args)?.len())),
    ("reflect.contents.field", |cx, args| {
        let (ty, at) = (value_type(args.cells(0)), args.int(1) as usize);
        let field = &fields(cx, args)?[at];
        let is_exported = field.name.starts_with(char::is_uppercase);
        // Such a field is read-only while its own exported fields are not, and `contents` has no flag for that.
        if field.embedded && !is_exported {
            return Err(cx.unsupported(message!(phrase.reflected_embedded_field)));
        }
        args.give(([type_cell(field.ty), address(args) + cx.types.offsets(ty)[at].cells], is_exported))
    }),
    ("reflect.contents.setNumber", |cx, args| {
        let number = match *cx.types.shape(value_type(args.cells(0))) {
            Shape::Int(int) => int.wrap(args.cells(1)[0]),
            Shape::Float(32) => f64::from(args.float(1) as f32).to_bits(),
            _ => args.cells(1)[0],
        };
        cx.heap.store(address(args), &[number]);
        args.give(())
    }),
    ("reflect.contents.store", |cx, args| {
        let value = match cx.unboxed(args.pair(1)) {
            Some((_, held)) if !cx.types.shape(value_type(args.cells(0))).is_interface() => held,
            _ => Value::from_slice(&args.pair(1)),
        };
        cx.heap.store(address(args), &value);
        args.give(())
    }),
];

/// The position of `isReadOnly` among the cells of a `contents`.
const READ_ONLY: usize = 3;

fn value_type(contents: &[u64]) -> Type {
    dynamic_type(contents[0]).expect("the zero Value has no contents")
}

/// Where the value of the receiver is.
fn address(args: Arguments<'_>) -> Pointer {
    args.cells(0)[1]
}

/// The fields of the receiver's value. The unexported fields of a library type are not the real ones, so it is refused.
fn fields<'a>(cx: &Context<'a>, args: Arguments<'_>) -> Flow<&'a [Field]> {
    let fields = cx.types.fields(value_type(args.cells(0)));
    if fields.iter().any(|field| field.hidden) {
        return Err(cx.unsupported(message!(phrase.reflected_library_type)));
    }
    Ok(fields)
}

fn sliced(cx: &mut Context<'_>, args: Arguments<'_>) -> Flow<PendingTask> {
    let ((ty, whole), low, high) = (cx.reflected(args.cells(0))?, args.int(1), args.int(2));
    let part = if cx.types.shape(ty).is_string() {
        // A string is sliced like a full slice of its bytes.
        let part = cx.reslice(Slice { array: whole[0], len: whole[1], cap: whole[1] }, low, high, None, 1)?;
        Value::from_slice(&[part.array, part.len])
    } else {
        let stride = cx.types.cells(cx.types.element(ty)) as u32;
        Value::from_slice(&cx.reslice(Slice::of(&whole), low, high, Some(args.int(3)), stride)?.cells())
    };
    args.give(cx.allocate_value(ty, &part)?)
}

impl Context<'_> {
    /// The type and the cells of the value that the cells of a `contents` refer to.
    fn reflected(&self, contents: &[u64]) -> Flow<(Type, Value)> {
        let ty = value_type(contents);
        self.reserve(CELL_BYTES * self.types.cells(ty) as u64)?;
        Ok((ty, self.heap.read(contents[1], self.types.cells(ty))))
    }

    /// What the `reflect.Value` with these `cells` holds: the type, the cells, and whether the value's methods may be
    /// called, which they may not in an unexported field. It is `None` for the zero `Value`.
    pub(crate) fn held_by_reflect_value(&self, cells: &[u64]) -> Flow<Option<(Type, Value, bool)>> {
        let Some((_, contents)) = self.unboxed([cells[0], cells[1]]) else { return Ok(None) };
        self.reflected(&contents).map(|(ty, value)| Some((ty, value, contents[READ_ONLY] == 0)))
    }

    /// Refuses to compare values of type `ty` if they are the insides of `reflect.Value`s. The real ones are equal or
    /// not by addresses that the model does not know.
    pub(crate) fn check_not_reflected(&self, ty: Type) -> Flow {
        if self.types.is_from_library(ty, "reflect", "contents") {
            return Err(self.unsupported(message!(phrase.compared_reflect_values)));
        }
        Ok(())
    }
}
