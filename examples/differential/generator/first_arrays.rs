//! Small functions that give a slice its first array, and whose callers then look at its capacity. This module calls
//! them *allocating functions*. They test the model of the inliner:
//!
//! ```go
//! func add(s []int, x int) []int { return append(s, x) }
//! fmt.Println(cap(add(nil, 1))) // from Go 1.25, 4 if `add` is inlined and 1 if not
//! ```
//!
//! The output seldom shows whether other random functions were inlined. They are too costly to inline, or the slices
//! that they append to already have arrays.

use super::access_paths::AccessPath;
use super::bodies::BodyKind;
use super::calls::Callee;
use super::random::weight_if;
use super::text::list;
use super::types::{Field, Signature, Type};
use super::{DEEPEST_FULL_BLOCK, Generator};

/// The most fuel that an allocating function may burn.
const ALLOCATING_FUNCTION_FUEL: u32 = 24;

/// The first field of the struct `holder` that is a slice.
fn slice_field(holder: &Type) -> Option<Field> {
    let Type::Struct(fields) = holder.underlying() else { return None };
    fields.into_iter().find(|field| field.ty.is_slice())
}

impl Generator {
    /// Declares an allocating function. Returns statements that call it and then observe its result.
    pub(super) fn allocating_call_statements(&mut self) -> Option<String> {
        let ty = self.slice_type();
        let text = self.first_of(&[
            (4, &|g| {
                let name = g.local_name("v");
                let call = g.allocating_call(&ty, Some(&name))?;
                g.current.scope.push(AccessPath::local(&name, &ty));
                Some(format!("var {name} {ty}\n{name} = {call}\n"))
            }),
            (2, &|g| {
                let empty = g.empty_slice(&ty);
                g.assign_allocating_call(&ty, Some(&empty))
            }),
            (4, &|g| g.assign_allocating_call(&ty, None)),
            (4, &|g| {
                let holder = g.named_type().filter(|ty| slice_field(ty).is_some())?;
                let result = if g.chance(60) { holder.pointer() } else { holder };
                g.assign_allocating_call(&result, None)
            }),
        ])?;
        let variable = self.current.scope.last()?.clone();
        Some(text + &self.use_of(&variable))
    }

    /// A statement that declares a variable with the result of [`Self::allocating_call`].
    fn assign_allocating_call(&mut self, result: &Type, slice: Option<&str>) -> Option<String> {
        let call = self.allocating_call(result, slice)?;
        Some(format!("{} := {call}\n", self.new_variable(result, 0)))
    }

    /// Declares an allocating function, and returns a call of it. If `slice` is given, it is the first argument, and
    /// the function appends to it.
    fn allocating_call(&mut self, result: &Type, slice: Option<&str>) -> Option<String> {
        let mut parameters = self.several(&[0, 1, 1, 2], |g| if g.chance(35) { Type::Count } else { g.element_type() });
        if slice.is_some() {
            parameters.insert(0, result.clone());
        }
        let fuel = self.fuel.checked_sub(1)?.min(ALLOCATING_FUNCTION_FUEL);
        let signature = Signature { parameters, variadic: false, results: vec![result.clone()], fuel };
        let callee = if self.chance(15) {
            let (text, fuel) = self.function_literal(&signature, BodyKind::FirstArray);
            Callee::new(text, Signature { fuel, ..signature })
        } else {
            let (function, bindings) = self.new_function(signature, true, BodyKind::FirstArray);
            self.refer_to(&function, &bindings)
        };
        self.burn(callee.signature.fuel + 1);
        let others = &callee.signature.parameters[usize::from(slice.is_some())..];
        let others = self.deeper(|g| Vec::from_iter(others.iter().map(|ty| g.value(ty))));
        let name = callee.inferred.filter(|_| self.chance(80)).unwrap_or(callee.text);
        Some(format!("{name}({})", list(slice.map(str::to_owned).into_iter().chain(others))))
    }

    /// Writes the body of an allocating function. Returns the statements, and separately the final `return`.
    pub(super) fn allocating_body(&mut self, first_parameter: Option<AccessPath>) -> (String, String) {
        let result = self.current.results[0].clone();
        let given = first_parameter.filter(|parameter| parameter.ty == result && result.is_slice());
        let slice = given.as_ref().map(|parameter| &*parameter.text);
        let returning = |value: String| (String::new(), format!("return {value}\n"));
        self.within_lines(0, |g| {
            g.one_of(&[
                (weight_if(result.is_slice(), 5), &|g| Some(returning(g.first_array(&result, slice)))),
                // The result may have become a type parameter, whose fields can't be named.
                (weight_if(!result.is_slice(), 10), &|g| {
                    Some(returning(g.holder_of_first_array(&result).unwrap_or_else(|| g.value(&result))))
                }),
                (4, &|g| Some((g.build(given.as_ref()?), format!("return {}\n", slice?)))),
                (weight_if(given.is_none(), 5), &Self::build_and_return),
                (weight_if(g.block_depth < DEEPEST_FULL_BLOCK, 2), &|g| {
                    Some(returning(g.allocating_call(&result, slice)?))
                }),
            ])
        })
    }

    /// An expression that allocates a slice of type `ty`: an append to `slice` or to an empty slice, or a conversion
    /// from a string.
    fn first_array(&mut self, ty: &Type, slice: Option<&str>) -> String {
        self.deeper(|g| {
            g.one_of(&[
                (weight_if(slice.is_none(), 2), &|g| g.string_conversion(ty, 0)),
                (1, &|g| {
                    let base = slice.map_or_else(|| g.empty_slice(ty), str::to_owned);
                    Some(format!("append({base}{})", g.appended(ty).0))
                }),
            ])
        })
    }

    /// A struct of type `ty`, or a pointer to one, with a newly allocated slice in a field. Constructors return such
    /// values.
    fn holder_of_first_array(&mut self, ty: &Type) -> Option<String> {
        let (operator, holder) = if let Type::Pointer(holder) = ty { ("&", &**holder) } else { ("", ty) };
        let field = slice_field(holder)?;
        Some(format!("{operator}{holder}{{{}: {}}}", field.name, self.first_array(&field.ty, None)))
    }
}
