//! Prints a value according to its type, as `printArg` and `printValue` in Go's `fmt/print.go` do.

use super::{Printer, Work};
use crate::go::code::MapType;
use crate::go::eval::heap::Pointer;
use crate::go::eval::ledger::Request;
use crate::go::eval::library_memory::{BYTE, conversion_to_string};
use crate::go::eval::machine::calls::Callee;
use crate::go::eval::values::interfaces::Interface;
use crate::go::eval::{CELL_BYTES, Flow, Value, prices};
use crate::go::types::{Shape, Type, Types};
use crate::message::message;
use crate::runtime::LibraryFeature;
use crate::trace::Residence;

/// A value that is to be printed.
pub(super) struct Item {
    ty: Type,
    pub(super) cells: Value,
    verb: char,
    /// How deep the value is nested in its operand.
    depth: usize,
    /// Whether `fmt` can call the value's methods, which it can't inside an unexported field.
    exported: bool,
    /// Whether `reflect` sees the value as a variable, which it must copy to put it in an interface. The elements of a
    /// slice are variables, and so is what a pointer points to.
    is_addressable: bool,
    visibility: Visibility,
}

/// Whether `reflect` lets `fmt` put a value in an interface (`flagRO` in `reflect/value.go`).
#[derive(Clone, Copy, PartialEq)]
enum Visibility {
    Visible,
    /// The value is an embedded field with an unexported name. Its own exported fields are visible again.
    Embedded,
    /// The value is in an unexported field, or is a part of one.
    Hidden,
}

/// A struct, array, slice or map that is being printed part by part.
pub(super) struct List {
    /// The value itself. For a map, its cells have been replaced by those of the entries, sorted by key.
    pub(super) whole: Item,
    /// How many fields, elements or entries there are.
    len: u64,
    /// The index of the next one to print.
    next: u64,
    /// Where the next part starts in the cells of `whole`. A slice does not use this, since its elements are in its
    /// array.
    offset: usize,
    closing: &'static str,
}

impl Item {
    pub(super) fn operand(ty: Type, cells: Value, verb: char) -> Self {
        Self { ty, cells, verb, depth: 0, exported: true, is_addressable: false, visibility: Visibility::Visible }
    }

    fn part(&self, ty: Type, cells: impl Into<Value>) -> Self {
        let visibility = if self.visibility == Visibility::Visible { Visibility::Visible } else { Visibility::Hidden };
        Self { ty, cells: cells.into(), depth: self.depth + 1, visibility, ..*self }
    }

    /// Whether this is an operand of type `[]byte`, which `fmt` prints without `reflect`.
    fn is_plain_bytes(&self, types: &Types) -> bool {
        self.depth == 0 && *types.shape(self.ty) == Shape::Slice(Type::BYTE) && !types.has_name(self.ty)
    }

    fn addressable(self, is_addressable: bool) -> Self {
        Self { is_addressable, ..self }
    }
}

impl Printer<'_, '_> {
    /// Starts to print an operand. `%T` and `%p` are dealt with here, since they never call the operand's methods.
    pub(super) fn operand(&mut self, operand: Interface, verb: char) -> Flow {
        let Some((ty, cells)) = self.cx.unboxed(operand) else {
            return if matches!(verb, 'v' | 'T') {
                self.pad("<nil>")
            } else {
                self.report_bad_verb(verb, "", Work::Typed(operand))
            };
        };
        match (verb, self.cx.types.shape(ty)) {
            ('T', _) => _ = self.string(self.cx.type_name(ty)?.as_bytes(), 's')?,
            ('p', Shape::Func(_)) => return Err(self.cx.unsupported(message!(phrase.function_address))),
            ('p', Shape::Pointer(_) | Shape::UnsafePointer | Shape::Slice(_) | Shape::Map(..) | Shape::Chan(..)) => {
                _ = self.pointer(ty, cells[0], 'p')?
            }
            ('p', _) => self.bad_verb(Item::operand(ty, cells, verb))?,
            // Most operands are of these types, which have no methods to look for.
            _ if matches!(ty, Type::INT | Type::STRING | Type::FLOAT64) => {
                self.plain(Item::operand(ty, cells, verb))?
            }
            _ => self.do_next([Work::Value(Item::operand(ty, cells, verb))]),
        }
        Ok(())
    }

    pub(super) fn typed(&mut self, operand: Interface) -> Flow {
        match self.cx.unboxed(operand) {
            Some((ty, cells)) => {
                self.write(self.cx.type_name(ty)? + "=");
                self.do_next([Work::Value(Item::operand(ty, cells, 'v'))]);
            }
            None => self.write("<nil>"),
        }
        Ok(())
    }

    /// Prints Go's complaint about a verb that does not suit its operand, as in `%!d(string=a)`. `lead` is the
    /// `string=`, and `about` prints the rest.
    fn report_bad_verb(&mut self, verb: char, lead: &str, about: Work) -> Flow {
        self.write(format!("%!{verb}({lead}"));
        let outer = std::mem::replace(&mut self.job.in_bad_verb, true);
        self.do_next([about, Work::EndBadVerb(outer), Work::Write(")")]);
        self.cx.spend(prices::FORMATTED)
    }

    fn bad_verb(&mut self, item: Item) -> Flow {
        let lead = self.cx.type_name(item.ty)? + "=";
        // The model does not follow what `reflect` copies in a complaint about a value that has parts.
        if !matches!(self.cx.types.shape(item.ty), Shape::Bool | Shape::Int(_) | Shape::Float(_) | Shape::String) {
            self.leave_call_uncounted();
        }
        self.report_bad_verb(item.verb, &lead, Work::Plain(Item { verb: 'v', depth: 0, exported: false, ..item }))
    }

    /// Starts to print a value. If its text comes from an `Error` or `String` method, this returns that method for the
    /// job to call. See `handleMethods` in Go's `fmt/print.go`.
    pub(super) fn value(&mut self, item: Item) -> Flow<Option<Callee>> {
        if item.depth == 0 && self.cx.types.is_from_library(item.ty, "reflect", "Value") {
            return self.reflect_value(&item).map(|()| None);
        }
        let (shape, go_syntax) = (self.cx.types.shape(item.ty), self.job.spec.go_syntax);
        if item.is_addressable && item.visibility == Visibility::Visible && !shape.is_interface() {
            self.count_copy_of(item.ty);
        }
        if item.exported && !self.job.in_bad_verb && !shape.is_interface() {
            let is_basic = matches!(shape, Shape::Bool | Shape::Int(_) | Shape::Float(_) | Shape::String);
            if self.job.printer.is_some() && !(item.depth == 0 && is_basic && self.cx.types.named(item.ty).is_none()) {
                self.cx.mem_stats.note_method_lookup(self.cx.here);
            }
            let methods = self.cx.text_methods(item.ty)?;
            if methods.has_format || go_syntax && methods.has_go_string {
                return Err(self.cx.unsupported("GoString and Format methods"));
            }
            if let Some(name) = methods.text.filter(|_| !go_syntax && matches!(item.verb, 'v' | 's' | 'x' | 'X' | 'q'))
            {
                self.do_next([Work::MethodResult(item.verb, shape.is_pointer() && item.cells[0] == 0)]);
                return Ok(Some(Callee::Method(self.cx.boxed(item.ty, &item.cells)?, name)));
            }
        }
        self.plain(item).map(|()| None)
    }

    /// Starts to print an operand of type `reflect.Value`, which stands for the value that it holds.
    fn reflect_value(&mut self, operand: &Item) -> Flow {
        self.leave_call_uncounted();
        let Some((ty, cells, exported)) = self.cx.held_by_reflect_value(&operand.cells)? else {
            self.write("<invalid reflect.Value>");
            return Ok(());
        };
        let mut item = Item { exported, ..Item::operand(ty, cells, operand.verb) };
        // These two types are special only as operands, so here they are printed as they would be inside one.
        if item.is_plain_bytes(self.cx.types) || ty == operand.ty {
            item.depth = 1;
        }
        self.do_next([Work::Value(item)]);
        Ok(())
    }

    /// Prints a value by its underlying type, without calling its own methods. Its parts may still have theirs called.
    pub(super) fn plain(&mut self, item: Item) -> Flow {
        let (types, Item { ty, verb, depth, .. }, cells) = (self.cx.types, &item, &item.cells);
        self.cx.visit_part(*depth)?;
        self.cx.reserve_scratch(CELL_BYTES * cells.len() as u64).and_then(|()| self.cx.spend(prices::FORMATTED))?;
        let is_composite =
            |ty| matches!(types.shape(ty), Shape::Struct(_) | Shape::Slice(_) | Shape::Array(..) | Shape::Map(..));
        let known = match *types.shape(*ty) {
            _ if types.is_from_library(*ty, "reflect", "rtype") => {
                return Err(self.cx.unsupported("printing the inside of a reflect.Type"));
            }
            Shape::Bool if matches!(verb, 'v' | 't') => {
                self.pad(if cells[0] == 1 { "true" } else { "false" }).map(|()| true)?
            }
            Shape::Int(int) if types.underlying(*ty) == Type::UINTPTR && self.cx.is_address(cells[0]) => {
                let address = self.address(cells[0]);
                self.integer(address, int.signed, *verb)?
            }
            Shape::Int(int) => self.integer(cells[0], int.signed, *verb)?,
            Shape::Float(bits) => self.float(f64::from_bits(cells[0]), bits, *verb)?,
            Shape::String => self.string(&self.owned_text(cells)?, *verb)?,
            Shape::Interface(_) => return self.interface(&item),
            Shape::Struct(ref fields) => {
                return self.open(&self.syntax_name(*ty)?, ["{", "}"], fields.len() as u64, item);
            }
            Shape::Slice(_) | Shape::Array(..) => return self.elements(item),
            Shape::Map(..) => return self.entries(item),
            // Only at the top level is a pointer to a composite value printed as `&` and that value. Deeper ones are
            // printed as addresses.
            Shape::Pointer(to) if *depth == 0 && cells[0] != 0 && is_composite(to) => {
                self.cx.reserve(CELL_BYTES * types.cells(to) as u64)?;
                self.do_next([
                    Work::Write("&"),
                    Work::Value(item.part(to, self.cx.heap.read(cells[0], types.cells(to))).addressable(true)),
                ]);
                true
            }
            Shape::Func(_) if cells[0] != 0 => return Err(self.cx.unsupported(message!(phrase.function_address))),
            Shape::Pointer(_) | Shape::UnsafePointer | Shape::Func(_) | Shape::Chan(..) => {
                self.pointer(*ty, cells[0], *verb)?
            }
            _ => false,
        };
        if known { Ok(()) } else { self.bad_verb(item) }
    }

    fn interface(&mut self, item: &Item) -> Flow {
        match self.cx.unboxed([item.cells[0], item.cells[1]]) {
            Some((held, cells)) => self.do_next([Work::Value(item.part(held, cells).addressable(false))]),
            None if self.job.spec.go_syntax => self.write(self.cx.type_name(item.ty)? + "(nil)"),
            None => self.write("<nil>"),
        }
        Ok(())
    }

    /// The made-up address that is printed for `pointer`. The real one may have more or fewer digits, so the size of a
    /// string with it is not known.
    fn address(&mut self, pointer: Pointer) -> u64 {
        if pointer != 0 && !self.job.destination.is_output() {
            self.leave_call_uncounted();
        }
        self.cx.address(pointer)
    }

    /// Prints an address. Returns false, and prints nothing, if the verb is not one for pointers.
    fn pointer(&mut self, ty: Type, pointer: Pointer, verb: char) -> Flow<bool> {
        let address = self.address(pointer);
        if !matches!(verb, 'v' | 'p') {
            return if matches!(verb, 'd' | 'x' | 'X') {
                self.integer(address, false, verb)
            } else if matches!(verb, 'b' | 'o') {
                Err(self.cx.unsupported("an address in binary or octal"))
            } else {
                Ok(false)
            };
        }
        if self.job.spec.go_syntax {
            self.write(format!("({})(", self.cx.type_name(ty)?));
            if pointer == 0 {
                self.write("nil")
            } else {
                self.hexadecimal_address(address, true)?
            }
            self.write(")");
        } else if pointer == 0 && verb == 'v' {
            self.pad("<nil>")?;
        } else if self.job.spec.sharp {
            return Err(self.cx.unsupported("%#p"));
        } else {
            self.hexadecimal_address(address, true)?;
        }
        Ok(true)
    }

    /// Writes `name` and an opening bracket, and schedules the `len` parts of `whole`. `%#v` uses braces in place of
    /// `brackets`.
    fn open(&mut self, name: &str, brackets: [&'static str; 2], len: u64, whole: Item) -> Flow {
        let [opening, closing] = if self.job.spec.go_syntax { ["{", "}"] } else { brackets };
        self.write(name);
        self.write(opening);
        self.do_next([Work::List(Box::new(List { whole, len, next: 0, offset: 0, closing }))]);
        Ok(())
    }

    /// The type's name if the directive is `%#v`, which prints it before a composite value. Otherwise the text is
    /// empty.
    fn syntax_name(&self, ty: Type) -> Flow<String> {
        if self.job.spec.go_syntax { self.cx.type_name(ty) } else { Ok(String::new()) }
    }

    /// Schedules the next part of a list, followed by the rest of the list. After the last part, it writes the closing
    /// bracket.
    pub(super) fn next_in(&mut self, mut list: Box<List>) -> Flow {
        let (types, at) = (self.cx.types, list.next);
        if at == list.len {
            self.write(list.closing);
            return Ok(());
        }
        self.write(if at == 0 {
            ""
        } else if self.job.spec.go_syntax {
            ", "
        } else {
            " "
        });
        list.next += 1;
        let List { whole, offset, .. } = &mut *list;
        let mut take =
            |ty: Type| whole.part(ty, &whole.cells[std::mem::replace(offset, *offset + types.cells(ty))..*offset]);
        let (key, part) = match *types.shape(whole.ty) {
            Shape::Slice(element) => (
                None,
                whole
                    .part(
                        element,
                        self.cx.heap.read(whole.cells[0] + at * types.cells(element) as u64, types.cells(element)),
                    )
                    .addressable(!whole.is_plain_bytes(types)),
            ),
            Shape::Array(_, element) => (None, take(element)),
            Shape::Map(key, value) => (Some(take(key)), take(value)),
            _ => (None, self.field(take(types.fields(whole.ty)[at as usize].ty), whole, at as usize)?),
        };
        self.do_next([Work::Value(part), Work::List(list)]);
        if let Some(key) = key {
            self.do_next([Work::Value(key), Work::Write(":")]);
        }
        Ok(())
    }

    /// Prepares to print `item`, which is the field with the index `at` in the struct `whole`. It writes the field's
    /// name if the directive asks for names.
    fn field(&mut self, item: Item, whole: &Item, at: usize) -> Flow<Item> {
        let owner = whole.ty;
        let (types, field) = (self.cx.types, &self.cx.types.fields(owner)[at]);
        let is_exported = field.name.starts_with(char::is_uppercase);
        // Two cases are refused. The hidden fields of most library types are not the same in the model as in Go. And
        // releases differ on whether `fmt` may call the methods of a field inside an unexported embedded struct.
        let mut is_in_doubt =
            field.hidden && !types.named(owner).is_some_and(|named| matches!(named.package, "errors" | "fmt"));
        for inner in types.fields(field.ty).iter().filter(|_| field.embedded && !is_exported && item.exported) {
            is_in_doubt |= self.cx.text_methods(inner.ty)?.text.is_some();
        }
        if is_in_doubt {
            return Err(self.cx.unsupported(message!(phrase.struct_fields)));
        }
        if self.job.spec.field_names || self.job.spec.go_syntax {
            self.write(format!("{}:", field.name));
            self.count_field_name(at);
        }
        let visibility = match whole.visibility {
            Visibility::Visible | Visibility::Embedded if is_exported => Visibility::Visible,
            Visibility::Visible | Visibility::Embedded if field.embedded => Visibility::Embedded,
            Visibility::Visible | Visibility::Embedded | Visibility::Hidden => Visibility::Hidden,
        };
        Ok(Item { exported: item.exported && is_exported, visibility, ..item })
    }

    /// Starts to print a slice or an array. With a verb for strings, bytes are printed as a string.
    fn elements(&mut self, item: Item) -> Flow {
        let types = self.cx.types;
        let (element, is_slice) = (types.element(item.ty), types.shape(item.ty).is_slice());
        if types.underlying(element) == Type::BYTE && matches!(item.verb, 's' | 'q' | 'x' | 'X') {
            let text = if is_slice {
                self.owned_text(&item.cells)?
            } else {
                item.cells.iter().map(|cell| *cell as u8).collect()
            };
            self.count_bytes_as_text(&item, &text);
            return self.string(&text, item.verb).map(drop);
        }
        let is_plain_bytes = item.is_plain_bytes(types);
        // With any other verb, such as `%c`, Go hands the slice to `reflect` after all.
        if is_plain_bytes && !matches!(item.verb, 'v' | 'd') {
            self.leave_call_uncounted();
        }
        // `%#v` names an operand of type `[]byte` like that, while it says `[]uint8` for a nested one.
        let name =
            if self.job.spec.go_syntax && is_plain_bytes { "[]byte".to_owned() } else { self.syntax_name(item.ty)? };
        if self.job.spec.go_syntax && is_slice && item.cells[0] == 0 {
            self.write(name + "(nil)");
            return Ok(());
        }
        self.open(&name, ["[", "]"], types.length(item.ty).unwrap_or_else(|| item.cells[1]), item)
    }

    /// Counts what it takes to print `item`, which is a slice or an array with the bytes `text`, as a string.
    fn count_bytes_as_text(&mut self, item: &Item, text: &[u8]) {
        let len = text.len() as u64;
        match self.cx.types.shape(item.ty) {
            Shape::Slice(_) => {}
            // Releases differ in how they take a slice of an array that is a variable.
            _ if item.is_addressable => self.leave_call_uncounted(),
            _ => self.count(Request::array(BYTE, len)),
        }
        match item.verb {
            'q' => self.count(conversion_to_string(len, Residence::Stack)),
            's' => self.count_measuring(&text[..self.shown_len(text)]),
            _ => {}
        }
    }

    /// Starts to print a map, in the order of its keys.
    fn entries(&mut self, item: Item) -> Flow {
        let (name, ty, map) = (self.syntax_name(item.ty)?, MapType::of(item.ty, self.cx.types), item.cells[0]);
        if self.job.spec.go_syntax && map == 0 {
            self.write(name + "(nil)");
            return Ok(());
        }
        let len = self.cx.map_len(map);
        if len > 1 && !self.cx.target.has(LibraryFeature::SortedMapPrinting) {
            return Err(self.cx.undecidable(message!(error.old_map_printing), message!(hint.key_by_key)));
        }
        // Each entry is copied, and sorting takes about four more cells for each.
        self.cx.reserve_scratch(CELL_BYTES * (len * (4 + ty.key_cells + ty.value_cells)) as u64)?;
        let mut entries: Vec<_> = self.cx.map_entries(&ty, map).collect();
        self.cx.sort_by(&mut entries, &|a, b| self.cx.key_order(ty.key, a, b))?;
        let cells = entries.into_iter().flatten().copied().collect();
        self.count_sorted_map(&ty, len);
        self.open(&name, ["map[", "]"], len as u64, Item { cells, is_addressable: false, ..item })
    }
}
