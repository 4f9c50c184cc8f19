//! Growers: small functions that give a slice its first array, and whose callers then look at its capacity.
//!
//! ```go
//! func add(s []int, x int) []int { return append(s, x) }
//! fmt.Println(cap(add(nil, 1))) // from Go 1.25, 4 if `add` is inlined and 1 if not
//! ```
//!
//! Other functions seldom show whether they were inlined: they cost too much, or their slices already have arrays.

use super::Generator;
use super::bodies::Plan;
use super::calls::Callee;
use super::places::Place;
use super::random::when;
use super::text::list;
use super::types::{Field, Signature, Type};

const GROWER_FUEL: u32 = 24;

fn slice_field(holder: &Type) -> Option<Field> {
    let Type::Struct(fields) = holder.underlying() else { return None };
    fields.into_iter().find(|field| field.ty.is_slice())
}

impl Generator {
    /// Declares a grower, calls it, and reports on what it returns.
    pub(super) fn grower_statements(&mut self) -> Option<String> {
        let ty = self.slice_type();
        let text = self.first_of(&[
            (4, &|g| {
                let name = g.local_name("v");
                let call = g.grower_call(&ty, Some(&name))?;
                g.frame.scope.push(Place::local(&name, &ty));
                Some(format!("var {name} {ty}\n{name} = {call}\n"))
            }),
            (2, &|g| {
                let empty = g.empty_slice(&ty);
                g.keep_growth(&ty, Some(&empty))
            }),
            (4, &|g| g.keep_growth(&ty, None)),
            (4, &|g| {
                let holder = g.named_type().filter(|ty| slice_field(ty).is_some())?;
                let result = if g.chance(60) { holder.pointer() } else { holder };
                g.keep_growth(&result, None)
            }),
        ])?;
        let variable = self.frame.scope.last()?.clone();
        Some(text + &self.use_of(&variable))
    }

    fn keep_growth(&mut self, result: &Type, slice: Option<&str>) -> Option<String> {
        let call = self.grower_call(result, slice)?;
        Some(format!("{} := {call}\n", self.new_variable(result, 0)))
    }

    /// A call of a new grower, which appends to `slice` if there is one.
    fn grower_call(&mut self, result: &Type, slice: Option<&str>) -> Option<String> {
        let mut parameters = self.several(&[0, 1, 1, 2], |g| if g.chance(35) { Type::Count } else { g.element_type() });
        if slice.is_some() {
            parameters.insert(0, result.clone());
        }
        let fuel = self.fuel.checked_sub(1)?.min(GROWER_FUEL);
        let signature = Signature { parameters, variadic: false, results: vec![result.clone()], fuel };
        let callee = if self.chance(15) {
            let (text, fuel) = self.function_literal(&signature, Plan::Grow);
            Callee::new(text, Signature { fuel, ..signature })
        } else {
            let (function, bindings) = self.new_function(signature, true, Plan::Grow);
            self.refer_to(&function, &bindings)
        };
        self.burn(callee.signature.fuel + 1);
        let others = &callee.signature.parameters[usize::from(slice.is_some())..];
        let others = self.deeper(|g| Vec::from_iter(others.iter().map(|ty| g.value(ty))));
        let name = callee.inferred.filter(|_| self.chance(80)).unwrap_or(callee.text);
        Some(format!("{name}({})", list(slice.map(str::to_owned).into_iter().chain(others))))
    }

    /// A grower's statements, and the `return` that ends them.
    pub(super) fn grower_body(&mut self, first_parameter: Option<Place>) -> (String, String) {
        let result = self.frame.results[0].clone();
        let given = first_parameter.filter(|parameter| parameter.ty == result && result.is_slice());
        let slice = given.as_ref().map(|parameter| &*parameter.text);
        let returning = |value: String| (String::new(), format!("return {value}\n"));
        self.within_lines(0, |g| {
            g.one_of(&[
                (when(result.is_slice(), 5), &|g| Some(returning(g.first_array(&result, slice)))),
                // The result may have become a type parameter, whose fields can't be named.
                (when(!result.is_slice(), 10), &|g| {
                    Some(returning(g.holder_of_first_array(&result).unwrap_or_else(|| g.value(&result))))
                }),
                (4, &|g| Some((g.build(given.as_ref()?), format!("return {}\n", slice?)))),
                (when(given.is_none(), 5), &Self::build_and_return),
                (when(g.block_depth < 4, 2), &|g| Some(returning(g.grower_call(&result, slice)?))),
            ])
        })
    }

    fn first_array(&mut self, ty: &Type, slice: Option<&str>) -> String {
        self.deeper(|g| {
            g.one_of(&[
                (when(slice.is_none(), 2), &|g| g.string_conversion(ty, 0)),
                (1, &|g| {
                    let base = slice.map_or_else(|| g.empty_slice(ty), str::to_owned);
                    Some(format!("append({base}{})", g.appended(ty).0))
                }),
            ])
        })
    }

    /// What a constructor returns: a struct with a slice in it, or a pointer to one.
    fn holder_of_first_array(&mut self, ty: &Type) -> Option<String> {
        let (operator, holder) = if let Type::Pointer(holder) = ty { ("&", &**holder) } else { ("", ty) };
        let field = slice_field(holder)?;
        Some(format!("{operator}{holder}{{{}: {}}}", field.name, self.first_array(&field.ty, None)))
    }
}
