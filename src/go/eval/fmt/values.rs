//! Values of every type.

use super::Printer;
use crate::go::eval::heap::Pointer;
use crate::go::eval::interfaces::Interface;
use crate::go::eval::{Flow, Stop};
use crate::go::types::{Shape, Type};
use crate::limits;
use crate::runtime::Feature;

impl Printer<'_, '_> {
    pub(super) fn operand(&mut self, operand: Interface, verb: char) -> Flow {
        let Some((ty, value)) = self.machine.unboxed(operand) else {
            return if matches!(verb, 'v' | 'T') {
                self.pad("<nil>")
            } else {
                self.complain(verb, |printer| printer.typed(operand))
            };
        };
        match (verb, self.machine.types.shape(ty)) {
            ('T', _) => self.string(self.machine.type_name(ty)?.as_bytes(), 's').map(drop),
            ('p', Shape::Func(_)) => Err(self.machine.unsupported("printing a function's address")),
            ('p', Shape::Pointer(_) | Shape::UnsafePointer | Shape::Slice(_) | Shape::Map(..)) => {
                self.pointer(ty, value[0], 'p').map(drop)
            }
            ('p', _) => self.wrong_verb(ty, &value, verb),
            _ => self.value(ty, &value, verb, 0, true),
        }
    }

    /// `type=value`, as `fmt` reports an operand.
    pub(super) fn typed(&mut self, operand: Interface) -> Flow {
        let Some((ty, value)) = self.machine.unboxed(operand) else {
            self.write("<nil>");
            return Ok(());
        };
        self.write(self.machine.type_name(ty)? + "=");
        self.value(ty, &value, 'v', 0, true)
    }

    fn complain(&mut self, verb: char, about: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.write(format!("%!{verb}("));
        let outer = std::mem::replace(&mut self.complaining, true);
        about(self)?;
        self.complaining = outer;
        self.write(")");
        Ok(())
    }

    fn wrong_verb(&mut self, ty: Type, value: &[u64], verb: char) -> Flow {
        self.complain(verb, |printer| {
            printer.write(printer.machine.type_name(ty)? + "=");
            printer.plain(ty, value, 'v', 0, false)
        })
    }

    /// `exported` is false inside an unexported field, where `fmt` can't call methods.
    fn value(&mut self, ty: Type, value: &[u64], verb: char, depth: usize, exported: bool) -> Flow {
        let types = self.machine.types;
        let may_have_methods = exported && !self.complaining && !types.shape(ty).is_interface();
        if may_have_methods && types.method(ty, if self.spec.go_syntax { "GoString" } else { "Format" }).is_some() {
            return Err(self.machine.unsupported("GoString and Format methods"));
        }
        let uses_text = may_have_methods && !self.spec.go_syntax && matches!(verb, 'v' | 's' | 'x' | 'X' | 'q');
        if !uses_text || self.machine.text_method_name(ty).is_none() {
            return self.plain(ty, value, verb, depth, exported);
        }
        let (receiver, panics) = (self.machine.boxed(ty, &value[..types.cells(ty)])?, self.machine.panics.len());
        let is_nil = matches!(types.shape(ty), Shape::Pointer(_)) && value[0] == 0;
        match self.machine.text_method(receiver) {
            Ok(text) => self.string(&text.unwrap_or_default(), verb).map(drop),
            Err(Stop::Panic) if is_nil && self.spec.width.is_none() => {
                self.machine.panics.truncate(panics);
                self.pad("<nil>")
            }
            Err(Stop::Panic) => {
                Err(self.machine.unsupported("a String or Error method that panics while it is printed"))
            }
            Err(refusal) => Err(refusal),
        }
    }

    /// Prints by the type's shape, whatever its own methods.
    pub(super) fn plain(&mut self, ty: Type, value: &[u64], verb: char, depth: usize, exported: bool) -> Flow {
        let machine = &mut *self.machine;
        machine.descend(depth)?;
        machine.spend(10)?;
        if self.out.len() > limits::FORMATTED_BYTES {
            return Err(
                machine.limit(format!("one call of fmt may give at most {} MiB", limits::FORMATTED_BYTES >> 20))
            );
        }
        let types = machine.types;
        let known = match types.shape(ty) {
            _ if Some(ty) == machine.program.library_error => {
                return Err(machine.unsupported("printing the inside of a library's error"));
            }
            Shape::Bool if matches!(verb, 'v' | 't') => {
                self.pad(if value[0] == 1 { "true" } else { "false" }).map(|()| true)?
            }
            Shape::Int(int) => self.integer(value[0], int.signed, verb)?,
            Shape::Float(bits) => self.float(f64::from_bits(value[0]), *bits, verb)?,
            Shape::String => {
                let text = machine.text(value).into_owned();
                self.string(&text, verb)?
            }
            Shape::Interface(_) => return self.interface(ty, [value[0], value[1]], verb, depth, exported),
            Shape::Struct(_) => return self.fields(ty, value, verb, depth, exported),
            Shape::Slice(_) | Shape::Array(..) => return self.elements(ty, value, verb, depth, exported),
            Shape::Map(..) => return self.entries(ty, value[0], verb, depth, exported),
            Shape::Pointer(to)
                if depth == 0
                    && value[0] != 0
                    && matches!(
                        types.shape(*to),
                        Shape::Struct(_) | Shape::Slice(_) | Shape::Array(..) | Shape::Map(..)
                    ) =>
            {
                machine.reserve(8 * types.cells(*to) as u64)?;
                let pointee = machine.heap.read(value[0], types.cells(*to));
                self.write("&");
                return self.value(*to, &pointee, verb, 1, exported);
            }
            Shape::Func(_) if value[0] != 0 => return Err(machine.unsupported("printing a function's address")),
            Shape::Pointer(_) | Shape::UnsafePointer | Shape::Func(_) => self.pointer(ty, value[0], verb)?,
            _ => false,
        };
        if known { Ok(()) } else { self.wrong_verb(ty, value, verb) }
    }

    fn interface(&mut self, ty: Type, interface: Interface, verb: char, depth: usize, exported: bool) -> Flow {
        match self.machine.unboxed(interface) {
            Some((held, value)) => return self.value(held, &value, verb, depth + 1, exported),
            None if self.spec.go_syntax => self.write(self.machine.type_name(ty)? + "(nil)"),
            None => self.write("<nil>"),
        }
        Ok(())
    }

    fn pointer(&mut self, ty: Type, pointer: Pointer, verb: char) -> Flow<bool> {
        if !matches!(verb, 'v' | 'p') {
            let as_number = matches!(verb, 'b' | 'o' | 'd' | 'x' | 'X');
            return if as_number {
                Err(self.machine.unsupported("printing an address as a plain number"))
            } else {
                Ok(false)
            };
        }
        let address = self.machine.address(pointer);
        if self.spec.go_syntax {
            self.write(format!("({})(", self.machine.type_name(ty)?));
            if pointer == 0 {
                self.write("nil")
            } else {
                self.hexadecimal_address(address, true)?
            }
            self.write(")");
        } else if pointer == 0 && verb == 'v' {
            self.pad("<nil>")?;
        } else if self.spec.sharp {
            return Err(self.machine.unsupported("%#p"));
        } else {
            self.hexadecimal_address(address, true)?;
        }
        Ok(true)
    }

    /// Prints `count` items between brackets, or in Go syntax between braces after the type's name.
    fn list(
        &mut self,
        name: &str,
        brackets: [&str; 2],
        count: u64,
        mut item: impl FnMut(&mut Self, u64) -> Flow,
    ) -> Flow {
        let go_syntax = self.spec.go_syntax;
        self.write(if go_syntax { format!("{name}{{") } else { brackets[0].to_owned() });
        for at in 0..count {
            self.write(if at == 0 {
                ""
            } else if go_syntax {
                ", "
            } else {
                " "
            });
            item(self, at)?;
        }
        self.write(if go_syntax { "}" } else { brackets[1] });
        Ok(())
    }

    fn syntax_name(&self, ty: Type) -> Flow<String> {
        if self.spec.go_syntax { self.machine.type_name(ty) } else { Ok(String::new()) }
    }

    fn fields(&mut self, ty: Type, value: &[u64], verb: char, depth: usize, exported: bool) -> Flow {
        let (fields, offsets) = (self.machine.types.fields(ty), self.machine.types.offsets(ty));
        self.list(&self.syntax_name(ty)?, ["{", "}"], fields.len() as u64, |printer, at| {
            let field = &fields[at as usize];
            let is_exported = field.name.starts_with(char::is_uppercase);
            // Reflection has changed its mind about what lies behind an unexported embedded field.
            if field.hidden
                || field.embedded
                    && !is_exported
                    && exported
                    && printer
                        .machine
                        .types
                        .fields(field.ty)
                        .iter()
                        .any(|inner| printer.machine.text_method_name(inner.ty).is_some())
            {
                return Err(printer.machine.unsupported("printing the fields of this struct"));
            }
            if printer.spec.field_names || printer.spec.go_syntax {
                printer.write(format!("{}:", field.name));
            }
            printer.value(
                field.ty,
                &value[offsets[at as usize].cells as usize..],
                verb,
                depth + 1,
                exported && is_exported,
            )
        })
    }

    fn elements(&mut self, ty: Type, value: &[u64], verb: char, depth: usize, exported: bool) -> Flow {
        let types = self.machine.types;
        let (element, is_slice) = (types.element(ty), types.shape(ty).is_slice());
        let (cells, len) =
            (types.cells(element), if let Shape::Array(len, _) = types.shape(ty) { *len } else { value[1] });
        if types.underlying(element) == Type::BYTE && matches!(verb, 's' | 'q' | 'x' | 'X') {
            let text = if is_slice {
                self.machine.text(value).into_owned()
            } else {
                value[..len as usize].iter().map(|cell| *cell as u8).collect()
            };
            return self.string(&text, verb).map(drop);
        }
        let is_plain_bytes = depth == 0 && is_slice && element == Type::BYTE && !types.has_name(ty);
        let name = if is_plain_bytes { "[]byte".to_owned() } else { self.syntax_name(ty)? };
        if self.spec.go_syntax && is_slice && value[0] == 0 {
            self.write(name + "(nil)");
            return Ok(());
        }
        self.list(&name, ["[", "]"], len, |printer, at| {
            let start = at * cells as u64;
            let item = if is_slice {
                printer.machine.heap.read(value[0] + start, cells)
            } else {
                value[start as usize..][..cells].to_vec()
            };
            printer.value(element, &item, verb, depth + 1, exported)
        })
    }

    fn entries(&mut self, ty: Type, map: Pointer, verb: char, depth: usize, exported: bool) -> Flow {
        let (name, types) = (self.syntax_name(ty)?, self.machine.types);
        let Shape::Map(key, value) = *types.shape(ty) else { return Ok(()) };
        if self.spec.go_syntax && map == 0 {
            self.write(name + "(nil)");
            return Ok(());
        }
        let entries: Vec<_> =
            self.machine.entries(map).into_iter().flat_map(|entries| entries.values().cloned()).collect();
        if entries.len() > 1 && !self.machine.target.has(Feature::SortedMapPrinting) {
            return Err(self
                .machine
                .undecidable("before Go 1.12 fmt prints a map in random order", "print it key by key"));
        }
        let order = self.machine.sorted_order(entries.len(), |machine, a, b| {
            Ok(machine.key_order(key, &entries[a], &entries[b])?.is_lt())
        })?;
        self.list(&name, ["map[", "]"], entries.len() as u64, |printer, at| {
            let entry = &entries[order[at as usize]];
            printer.value(key, entry, verb, depth + 1, exported)?;
            printer.write(":");
            printer.value(value, &entry[types.cells(key)..], verb, depth + 1, exported)
        })
    }
}
