//! What the functions of [`library`](crate::go::library) do.

mod slices;
mod sorting;
mod text;

use super::interfaces::Interface;
use super::slices::Slice;
use super::{Flow, Machine};
use crate::go::code::Item;
use crate::go::library::Routine;
use crate::go::syntax::BinaryOp;
use crate::go::types::Type;

/// The arguments of a call, each with its type.
struct Arguments<'a>(Vec<(Type, &'a [u64])>);

impl<'a> Arguments<'a> {
    fn cells(&self, at: usize) -> &'a [u64] {
        self.0[at].1
    }

    fn int(&self, at: usize) -> i64 {
        self.cells(at)[0] as i64
    }

    fn slice(&self, at: usize) -> Slice {
        Slice::of(self.cells(at))
    }
}

impl Machine<'_> {
    pub(super) fn call_native(
        &mut self,
        (routine, params): &(&'static Routine, Vec<Type>),
        mut cells: &[u64],
    ) -> Flow<Vec<u64>> {
        self.spend(30)?;
        let split = |ty: &Type| (*ty, cells.split_off(..self.types.cells(*ty)).unwrap_or_default());
        let args = Arguments(params.iter().map(split).collect());
        let (package, name) = routine.path.split_once('.').unwrap_or_default();
        self.callbacks += 1;
        let results = match package {
            "fmt" => self.fmt_function(name, &args),
            "sort" => self.sort_function(name, &args),
            "slices" | "bytes" => self.slices_function(name, &args),
            "cmp" => self.compare(args.0[0].0, args.cells(0), args.cells(1)).map(|order| vec![order as i64 as u64]),
            "math" if matches!(name, "Min" | "Max") => {
                if [0, 1].iter().any(|at| f64::from_bits(args.cells(*at)[0]).is_nan()) {
                    Err(self.unsupported(format_args!("math.{name} of NaN")))
                } else {
                    self.extreme(
                        if name == "Min" { BinaryOp::Lt } else { BinaryOp::Gt },
                        Type::FLOAT64,
                        args.cells(0).to_vec(),
                        args.cells(1).to_vec(),
                    )
                }
            }
            "math" => Ok(vec![math_function(name, f64::from_bits(args.cells(0)[0])).to_bits()]),
            _ => self.text_function(routine.path, &args),
        };
        self.callbacks -= 1;
        results
    }

    fn item_of(&self, slice: Type) -> Item {
        Item::of(self.types.element(slice), self.types)
    }

    fn element(&mut self, slice: Slice, at: u64, item: Item) -> Flow<Vec<u64>> {
        self.spend(10 + u64::from(item.cells) / 8)?;
        Ok(self.heap.read(slice.at(at, item), item.cells as usize))
    }

    fn no_such_function(&self, name: &str) -> super::Stop {
        self.unsupported(format_args!("the function {name}"))
    }

    fn fmt_function(&mut self, name: &str, args: &Arguments<'_>) -> Flow<Vec<u64>> {
        let list = args.slice(args.0.len() - 1);
        self.reserve(32 * list.len)?;
        let operands: Vec<Interface> =
            self.heap.read(list.array, 2 * list.len as usize).chunks(2).map(|pair| [pair[0], pair[1]]).collect();
        let text = if name.ends_with('f') {
            let format = self.text(args.cells(0)).into_owned();
            self.spend(format.len() as u64 / 8)?;
            self.sprintf(&format, &operands, name == "Errorf")?
        } else {
            self.sprint(&operands, name.ends_with("ln"))?
        };
        match name {
            "Errorf" => self.new_error(text).map(Vec::from),
            "Sprint" | "Sprintln" | "Sprintf" => self.new_string(text).map(Vec::from),
            _ => self.print(&text).map(|()| vec![text.len() as u64, 0, 0]),
        }
    }
}

fn math_function(name: &str, x: f64) -> f64 {
    match name {
        "Abs" => x.abs(),
        "Ceil" => x.ceil(),
        "Floor" => x.floor(),
        "Round" => x.round(),
        _ => x.sqrt(),
    }
}
