//! How Go's values are represented, and the operations on them.
//!
//! # Cells
//!
//! A value is a row of 64-bit *cells*, with one cell for each number or pointer in it. Cells carry no type: the
//! instruction that uses them knows it. The zero value of every type is all zeros.
//!
//! | Go type | Cells | What they hold |
//! |---|---|---|
//! | `bool` | 1 | 0 or 1 |
//! | Any integer | 1 | The number, extended to 64 bits with its sign if its type has one |
//! | `float32`, `float64` | 1 | The bits of a `float64`. A `float32` is rounded after each operation |
//! | Pointer | 1 | An object's number and an offset in cells; see [`heap`](super::heap) |
//! | Map, channel | 1 | A pointer to the object with the entries, or with the buffer |
//! | Function | 1 | A pointer to: the code's index, whether a receiver is bound, and the captures or receiver |
//! | `string` | 2 | A pointer to the bytes, and the length |
//! | Interface | 2 | The dynamic type's number plus 1; then the value if it is one cell, or else a pointer to a copy |
//! | Slice | 3 | A pointer to the first element, the length, and the capacity |
//! | Struct, array | The sum | The cells of the fields or elements, in order and without padding |
//!
//! # Example
//!
//! ```go
//! type user struct {
//!     age  uint8
//!     name string
//! }
//! users := make([]user, 2, 4) // [P, 2, 4], where P points to a new object of 4 × 3 cells
//! users[1] = user{30, "Ann"}  // writes [30, Q, 3] at P + 3, where Q points to the bytes of "Ann"
//! rest := users[1:]           // [P + 3, 1, 3]
//! var a any = users[1].age    // [the number of uint8 + 1, 30]
//! var b any = users[1]        // [the number of user + 1, R], where R points to a new copy of the three cells
//! ```
//!
//! # Cells are not Go's bytes
//!
//! A `user` takes three cells on every target, while Go gives it 24 bytes on amd64 and 12 on 386. Whatever a program or
//! a view can notice, such as a capacity, `unsafe.Sizeof` or the distance between two addresses, is computed from Go's
//! layout (`types::Layout`). Cells only say where the evaluator keeps the data. [`addresses`] and [`reinterpretation`]
//! translate between the two for programs that use `unsafe`.
//!
//! # Conventions
//!
//! A function that takes a value as `&[u64]` usually needs only that the slice *starts* with the value's cells, so
//! callers pass the rest of a frame without cutting it to length. A method of `Context` that has a `Flow` result can
//! panic, be refused, or run into a limit.

pub(super) mod addresses;
pub(super) mod allocation;
pub(super) mod arithmetic;
pub(super) mod channels;
pub(super) mod counting;
pub(super) mod equality;
pub(super) mod growth;
pub(super) mod interfaces;
pub(super) mod map_memory;
pub(super) mod map_order;
pub(super) mod maps;
pub(super) mod new_slices;
pub(super) mod panics;
pub(super) mod reinterpretation;
pub(super) mod slices;
pub(super) mod strings;
