//! Adds the dependencies of calls. The author's functions are looked into, and most of the library's are not.

use super::Analyser;
use super::graph::{Value, Vertex};
use crate::go::constant::Constant;
use crate::go::library::{Routine, UseOfValues};
use crate::go::tree::{Callee, Conversion, ExprId, ExprKind, FuncId};
use crate::go::types::{Shape, Type, Types};

/// The methods that the library may call on a value in an empty interface, as `fmt` and `errors` do.
const METHODS_OF_ANY: [&str; 7] = ["String", "Error", "GoString", "Unwrap", "Is", "As", "MarshalJSON"];

/// A function that is used as a value of type `ty`.
pub(super) struct FunctionValue {
    func: FuncId,
    ty: Type,
    /// For a method value, the receiver that it is bound to.
    pub(super) receiver: Option<Value>,
}

/// A call of a function value of type `ty`.
pub(super) struct DynamicCall {
    ty: Type,
    call: Call,
    /// How many of the program's function values the call has been compared with.
    linked: usize,
}

/// The two ends of a call on the caller's side.
#[derive(Clone)]
struct Call {
    /// The arguments. If there are too few, the last one stands for the rest.
    args: Vec<Value>,
    /// Stands for all the results.
    result: Value,
    /// Whether the call is made, and to which function.
    control: Vertex,
    caller: FuncId,
}

impl Analyser<'_> {
    pub(super) fn function_value(&mut self, func: FuncId, ty: Type, receiver: Option<Value>) -> Value {
        self.function_values.push(FunctionValue { func, ty: self.types.underlying(ty), receiver });
        self.graph.value(&[])
    }

    pub(super) fn call(&mut self, id: ExprId, callee: &Callee, args: &[ExprId]) -> Value {
        let values = args.iter().map(|arg| self.expr(*arg)).collect();
        let call = Call {
            args: values,
            result: self.graph.value(&[]),
            control: self.graph.depending_on(&[self.control]),
            caller: self.function,
        };
        let result = call.result;
        match callee {
            Callee::Static(named) => {
                self.span = self.tree[id].span.or(self.span);
                if self.formats_plainly(named.func, args) {
                    return self.plain_formatting(&call);
                }
                let types: Vec<_> = args.iter().map(|arg| self.type_before_boxing(*arg)).collect();
                self.link(named.func, &call, Some(&types));
            }
            Callee::Value(function) => {
                let chosen = self.expr(*function).vertex;
                self.graph.depend(call.control, chosen);
                self.call_function_value(self.tree[*function].ty, call);
            }
            Callee::Interface(name) | Callee::Constraint(name) => {
                self.graph.depend(call.control, call.args[0].vertex);
                self.call_methods(|own| own == &**name, &call);
            }
        }
        result
    }

    /// Whether `func` is one like `fmt.Sprintf`, and its `args` are such that the length of the result does not depend on
    /// the bytes of any string. That holds for the verbs `%s`, `%d` and `%v` with strings and numbers.
    fn formats_plainly(&self, func: FuncId, args: &[ExprId]) -> bool {
        let (tree, types) = (self.tree, self.types);
        let is_plain_operand = |operand: ExprId| match tree[operand].kind {
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. } => {
                let (ty, shape) = (tree[operand].ty, types.shape(tree[operand].ty));
                types.named(ty).is_none() && (shape.is_string() || shape.is_integer())
            }
            _ => false,
        };
        let is_plain = |arg: &ExprId| match &tree[*arg].kind {
            ExprKind::Const(Constant::String(format)) => {
                format.split(|byte| *byte == b'%').skip(1).all(|verb| matches!(verb, [b's' | b'd' | b'v', ..]))
            }
            ExprKind::Composite { elements } => elements.iter().all(|element| is_plain_operand(element.value)),
            _ => false,
        };
        tree[func].routine().is_some_and(|routine| routine.use_of_values == UseOfValues::Formats)
            && args.iter().all(is_plain)
    }

    /// Adds the dependencies of a call for which [`Self::formats_plainly`] holds. Its operands have gone into interfaces,
    /// so their numbers and lengths are already known to matter.
    fn plain_formatting(&mut self, call: &Call) -> Value {
        let list = call.args[call.args.len() - 1];
        let text = Value { vertex: self.graph.with_all_contents(list), ..call.result };
        self.graph.store(self.types, call.result.target, Type::BYTE, text, &[]);
        self.effect(&[]);
        call.result
    }

    /// The type of `id` or, if it puts a slice into an interface, the type of that slice.
    fn type_before_boxing(&self, id: ExprId) -> Type {
        match self.tree[id].kind {
            ExprKind::Convert { how: Conversion::ToInterface, operand, .. }
                if self.types.shape(self.tree[operand].ty).is_slice()
                    && self.types.named(self.tree[operand].ty).is_none() =>
            {
                self.tree[operand].ty
            }
            _ => self.tree[id].ty,
        }
    }

    fn call_function_value(&mut self, ty: Type, call: Call) {
        self.dynamic_calls.push(DynamicCall { ty: self.types.underlying(ty), call, linked: 0 });
    }

    /// Links `call` to every method, of any type, whose name is `wanted`.
    fn call_methods(&mut self, wanted: impl Fn(&str) -> bool, call: &Call) {
        for ((_, name), method) in &self.program.methods {
            if wanted(name) {
                // A wrapper may load the receiver from behind the pointer in the interface.
                let mut call = call.clone();
                let func = method.through_interface;
                if method.follows_pointer {
                    let (pointer, ty) = (call.args[0], self.tree[self.tree[func].params[0]].ty);
                    call.args.push(*call.args.last().expect("there is a receiver"));
                    call.args[0] = self.graph.load(self.types, pointer.target, ty, &[pointer.vertex]);
                }
                self.link(func, &call, None);
            }
        }
    }

    /// Links each call of a function value to the function values of its type that it is not linked to yet.
    pub(super) fn link_dynamic_calls(&mut self) {
        let mut at = 0;
        while let Some(dynamic) = self.dynamic_calls.get_mut(at) {
            let unlinked = &self.function_values[std::mem::replace(&mut dynamic.linked, self.function_values.len())..];
            let callees: Vec<_> = unlinked
                .iter()
                .filter(|value| value.ty == dynamic.ty)
                .map(|value| (value.func, value.receiver))
                .collect();
            let call = dynamic.call.clone();
            for (func, receiver) in callees {
                let args = receiver.into_iter().chain(call.args.iter().copied()).collect();
                self.link(func, &Call { args, ..call }, None);
            }
            at += 1;
        }
    }

    /// Connects `call` to `func`. `types` are those of the arguments, if the call names the function.
    fn link(&mut self, func: FuncId, call: &Call, types: Option<&[Type]>) {
        let function = &self.tree[func];
        let outer = (self.control, self.function);
        (self.control, self.function) = (call.control, call.caller);
        let first_write = self.graph.write_count();
        let argument = |at: usize| call.args[at.min(call.args.len() - 1)];
        match function.routine() {
            Some(routine) if routine.use_of_values == UseOfValues::Chance => {
                self.chance.push(call.result.vertex);
            }
            Some(routine) if function.is_opaque() && routine.use_of_values != UseOfValues::AsInBody => {
                let type_of = |at: usize| types.map_or(self.tree[function.params[at]].ty, |types| types[at]);
                let args: Vec<_> = (0..function.params.len()).map(|at| (argument(at), type_of(at))).collect();
                let results: Vec<_> = function.results.iter().map(|result| self.tree[*result].ty).collect();
                self.library_call(routine, &args, call.result, &results, types.is_some());
            }
            _ => {
                let runs = self.runs(func);
                self.calls.push((call.caller, func));
                self.graph.depend(runs, call.control);
                for (at, param) in function.params.iter().enumerate() {
                    self.write(*param, argument(at));
                }
                for result in &function.results {
                    let value = self.read(*result);
                    self.graph.depend(call.result.vertex, value.vertex);
                    self.graph.merge(call.result.target, value.target);
                }
            }
        }
        self.graph.depend(call.result.vertex, call.control);
        self.writes.push((call.caller, first_write..self.graph.write_count()));
        (self.control, self.function) = outer;
    }

    /// Assumes the worst of a library function that its attributes allow: all that it gives, writes and allocates may
    /// depend on all that it can reach. If `calls_back` is not set, the function is itself called by way of a value or
    /// an interface. The calls that it makes in turn are then not followed, since they might never end.
    fn library_call(
        &mut self,
        routine: &Routine,
        args: &[(Value, Type)],
        result: Value,
        results: &[Type],
        calls_back: bool,
    ) {
        let types = self.types;
        let contents: Vec<_> = args.iter().map(|(value, ty)| self.graph.with_contents(types, *value, *ty)).collect();
        let everything = self.graph.depending_on(&[&contents[..], &[self.control]].concat());
        let deciding = |(value, ty): &(Value, Type)| match routine.use_of_values {
            UseOfValues::Rearranges if is_slice_of_slices(types, *ty) => everything,
            UseOfValues::Rearranges => value.vertex,
            UseOfValues::CopiesBytes => self.graph.with_lengths(types, *value, *ty),
            UseOfValues::Any | UseOfValues::Formats | UseOfValues::AsInBody | UseOfValues::Chance => everything,
        };
        let mut deciding: Vec<_> = args.iter().map(deciding).collect();
        deciding.push(self.control);
        // This vertex stands for what decides the function's results, and what it allocates.
        let deciding = self.graph.depending_on(&deciding);
        let written = if routine.use_of_values == UseOfValues::CopiesBytes { deciding } else { everything };

        // The error of a function that copies bytes is nil or a fixed value, so it leads to none of the arguments.
        let is_fixed = |ty: &Type| routine.use_of_values == UseOfValues::CopiesBytes && types.shape(*ty).is_interface();
        let results: Vec<_> = results.iter().filter(|ty| !is_fixed(ty)).copied().collect();
        let gives_pointers = results.iter().any(|ty| types.layout(*ty).pointers);
        let mut makes_calls = false;
        for (value, ty) in args {
            if types.layout(*ty).pointers && gives_pointers {
                self.graph.merge(result.target, value.target);
            }
            if !routine.attributes.is_pure && !types.shape(*ty).is_string() {
                self.graph.overwrite_contents(types, *value, *ty, written, everything);
                // The function may keep a later argument in its first, and give it back later, as a `sync.Pool` does.
                if routine.use_of_values == UseOfValues::Any && types.shape(*ty).is_interface() {
                    self.graph.merge(args[0].0.target, value.target);
                }
            }
            makes_calls |= matches!(types.shape(*ty), Shape::Func(_) | Shape::Interface(_));
            if calls_back {
                self.callbacks(*value, *ty, everything);
            }
        }
        // The result may be a copy of the elements of any argument, such as a new string.
        for ty in &results {
            self.graph.overwrite_contents(types, result, *ty, written, everything);
        }
        let gives_answer = results.iter().any(|ty| !types.layout(*ty).pointers);
        let is_about_elements = gives_answer && routine.use_of_values == UseOfValues::Rearranges;
        self.graph.depend(result.vertex, if is_about_elements { everything } else { deciding });
        if !routine.attributes.is_pure || gives_pointers || makes_calls && !calls_back {
            self.effect(&[deciding]);
        }
    }

    /// Notes the calls that a library function may make through its argument `value`. Whether it makes them, and with
    /// which arguments, depends on `everything`, and that in turn depends on their results.
    fn callbacks(&mut self, value: Value, ty: Type, everything: Vertex) {
        let given = Value { vertex: everything, target: value.target };
        let result = Value { vertex: everything, target: value.target };
        let call = Call { args: vec![value, given], result, control: everything, caller: self.function };
        let is_list_of_operands =
            self.types.shape(ty).is_slice() && self.types.shape(self.types.element(ty)).is_interface();
        match self.types.shape(ty) {
            Shape::Func(_) => self.call_function_value(ty, Call { args: vec![given], ..call }),
            Shape::Interface(interface) => self.call_methods(
                |name| METHODS_OF_ANY.contains(&name) || interface.methods.iter().any(|(own, _)| &**own == name),
                &call,
            ),
            _ if is_list_of_operands => {
                let operand = self.graph.load(self.types, value.target, self.types.element(ty), &[everything]);
                self.callbacks(operand, self.types.element(ty), everything);
            }
            _ => {}
        }
    }
}

/// Whether `ty` is a slice of slices, such as the one whose inner lengths decide the size of `slices.Concat`.
fn is_slice_of_slices(types: &Types, ty: Type) -> bool {
    types.shape(ty).is_slice() && types.shape(types.element(ty)).is_slice()
}
