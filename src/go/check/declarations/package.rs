//! Package-level declarations. Each is resolved when it is first needed, so their order does not matter.

use std::rc::Rc;

use crate::diagnostic::{Result, Span, invalid, unsupported};
use crate::go::check::Checker;
use crate::go::check::declarations::functions::FunctionContext;
use crate::go::check::initialization::Initializer;
use crate::go::check::scope::Entity;
use crate::go::syntax::ast::{self, Decl, Ident};
use crate::go::tree::{Class, FuncId, Function, Origin, VarId};
use crate::message::message;
use crate::runtime::LanguageFeature;

/// A package-level constant, variable, type or function.
pub(crate) struct Global {
    source: Source,
    name: Ident,
    state: State,
}

impl Global {
    pub(crate) fn type_spec(&self) -> Option<Rc<ast::TypeSpec>> {
        if let Source::Type(spec) = &self.source { Some(spec.clone()) } else { None }
    }
}

/// The syntax that declares a [`Global`]. For `const a, b = 1, 2` or `var a, b int`, the number tells which name it is.
#[derive(Clone)]
enum Source {
    Const(Rc<ast::ValueSpec>, usize),
    Var(Rc<ast::ValueSpec>, usize),
    Type(Rc<ast::TypeSpec>),
    Func(Rc<ast::FuncDecl>),
}

enum State {
    Waiting,
    /// The declaration is being checked. Another mention of its name now is a cycle.
    Resolving,
    Resolved(Entity),
}

impl Checker<'_> {
    /// Checks the whole program. Returns the functions that run it, in order: the initializers of the library's and the
    /// package's variables, each `init`, and `main`.
    pub(crate) fn package(&mut self) -> Result<Vec<FuncId>> {
        self.choose_language()?;
        let entry = self.collect_files()?;
        for func in self.files.iter().flat_map(|file| &file.funcs) {
            self.attach_method(func)?;
        }
        self.check_constraint_cycles()?;
        // Resolve defined types before aliases. In `type Link = *Node; type Node struct{ next Link }`, starting at
        // `Link` would look like a cycle, because an alias is bound only after its definition is read.
        for index in 0..self.declarations.globals.len() {
            if matches!(&self.declarations.globals[index].source, Source::Type(spec) if !spec.alias) {
                self.resolve_global(index, self.declarations.globals[index].name.span)?;
            }
        }
        let (mut inits, mut main) = (Vec::new(), None);
        for index in 0..self.declarations.globals.len() {
            let name = self.declarations.globals[index].name.clone();
            let entity = self.resolve_global(index, name.span)?;
            if matches!(&*name.name, "init" | "main") {
                let func = self.entry_point(entity, &name)?;
                if index == entry {
                    main = Some(func);
                }
                if &*name.name == "init" {
                    inits.push(func);
                }
            }
        }
        self.check_bodies()?;
        self.check_used(0)?;
        self.check_imports_used()?;
        let main = main.expect("a program is given a main if it has none");
        for init in &inits {
            let mark = self.mark_before_main(self.tree[*init].span.expect("the author wrote init"));
            self.tree[*init].body.splice(..0, mark);
        }
        let body = self.ordered_initializers()?;
        let initializer = Function { body, noinline: true, ..Function::new("init".into(), None, Origin::Initializer) };
        Ok(self
            .library_initializer()
            .into_iter()
            .chain([self.tree.add_function(initializer)])
            .chain(inits)
            .chain([main])
            .collect())
    }

    /// The function that `main` or `init` stands for, which must have the type `func()`.
    fn entry_point(&self, entity: Entity, name: &Ident) -> Result<FuncId> {
        match entity {
            Entity::Func(func) if self.types.shape(self.function_types[func.0 as usize]).parts().is_empty() => Ok(func),
            _ => Err(invalid(name.span, message!(compiler.entry_signature, name = name.name))),
        }
    }

    /// Declares the names of a package-level declaration, without checking it yet.
    pub(crate) fn collect(&mut self, decl: &Decl) -> Result<()> {
        match decl {
            Decl::Type(specs) => {
                specs.iter().try_for_each(|spec| self.add_global(&spec.name, Source::Type(spec.clone())))
            }
            Decl::Const(specs) | Decl::Var(specs) => {
                let source = if matches!(decl, Decl::Const(_)) { Source::Const } else { Source::Var };
                for spec in specs {
                    for (position, name) in spec.names.iter().enumerate() {
                        self.add_global(name, source(spec.clone(), position))?;
                    }
                }
                Ok(())
            }
        }
    }

    /// Declares a function's name, and returns its index among the globals. For a method, does nothing and returns
    /// `None`.
    pub(crate) fn collect_function(&mut self, func: &Rc<ast::FuncDecl>) -> Result<Option<usize>> {
        if func.receiver.is_some() {
            return Ok(None);
        }
        self.add_global(&func.name, Source::Func(func.clone()))?;
        Ok(Some(self.declarations.globals.len() - 1))
    }

    /// If `func` is a method, files it under its receiver's type, to be declared when that type is resolved.
    fn attach_method(&mut self, func: &Rc<ast::FuncDecl>) -> Result<()> {
        let Some(receiver) = &func.receiver else { return Ok(()) };
        let base = crate::go::check::declarations::functions::Receiver::of(receiver)?.base;
        let binding = self.package_at(base.span).find(&base.name);
        if let Some(binding) = &binding {
            self.note_mention(binding, base.span);
        }
        let source = match binding.map(|binding| binding.entity) {
            Some(Entity::Global(index)) => Some(&self.declarations.globals[index].source),
            _ => None,
        };
        match source {
            Some(Source::Type(spec)) if spec.alias => Err(unsupported(base.span, message!(phrase.alias_methods))),
            Some(Source::Type(spec)) => {
                self.declarations.methods.entry(spec.name.span).or_default().push(func.clone());
                Ok(())
            }
            _ => Err(invalid(base.span, message!(compiler.foreign_receiver, name = base.name))),
        }
    }

    fn add_global(&mut self, name: &Ident, source: Source) -> Result<()> {
        // `init` is never in scope, as in Go. Neither is `main` in a chain, where each block may have its own.
        if &*name.name != "init" && (&*name.name != "main" || self.files.len() < 2) {
            self.declare_global(name, Entity::Global(self.declarations.globals.len()))?;
        }
        self.declarations.globals.push(Global { source, name: name.clone(), state: State::Waiting });
        Ok(())
    }

    /// Checks the global with this index, unless that has been done. `span` is the mention that needs it.
    pub(crate) fn resolve_global(&mut self, index: usize, span: Span) -> Result<Entity> {
        let global = &mut self.declarations.globals[index];
        match &global.state {
            State::Resolved(entity) => return Ok(entity.clone()),
            State::Resolving => {
                return Err(invalid(span, message!(compiler.cycle, name = global.name.name)));
            }
            State::Waiting => global.state = State::Resolving,
        }
        let (source, declared_at) = (global.source.clone(), global.name.span);
        let is_outermost_type = matches!(source, Source::Type(_)) && self.generics.waiting_instances.is_none();
        if is_outermost_type {
            self.generics.waiting_instances = Some(Vec::new());
        }
        let entity = self.nested(span, |checker| {
            checker.in_context(checker.package_at(declared_at), FunctionContext::default(), |checker| match source {
                Source::Const(spec, position) => checker.declared_constant(&spec, position),
                Source::Var(spec, position) => checker.global_variable(&spec, index, position),
                Source::Func(func) => checker.function(func, None),
                Source::Type(spec) => checker.declared_type(&spec, true, |checker, entity| {
                    checker.declarations.globals[index].state = State::Resolved(entity);
                    Ok(())
                }),
            })
        });
        let waiting = self.generics.waiting_instances.take_if(|_| is_outermost_type);
        let entity = entity?;
        self.declarations.globals[index].state = State::Resolved(entity.clone());
        waiting.into_iter().flatten().try_for_each(|instance| self.check_type_arguments(instance))?;
        Ok(entity)
    }

    /// Resolves the variable at `position` in `spec`, which is global number `index`. In `var a, b = f()` the variables
    /// share one initializer, so all of them are resolved at once.
    fn global_variable(&mut self, spec: &ast::ValueSpec, index: usize, position: usize) -> Result<Entity> {
        let apart = spec.values.is_empty() || spec.values.len() == spec.names.len();
        let positions = if apart { position..position + 1 } else { 0..spec.names.len() };
        let values = if apart { spec.values.get(positions.clone()).unwrap_or_default() } else { &spec.values };
        let names = &spec.names[positions.clone()];
        let (types, values) = self.initial_values(names, spec.ty.as_deref(), values)?;
        let mut targets: Vec<VarId> = Vec::new();
        for ((name, ty), other) in names.iter().zip(types).zip(positions.clone()) {
            let var = self.variable(Some(name.name.clone()), ty, Class::Global);
            self.tree[var].span = Some(name.span);
            self.declarations.globals[index - position + other].state = State::Resolved(Entity::Var(var));
            targets.push(var);
        }
        let own = targets[position - positions.start];
        if !values.is_empty() || self.target.has(LanguageFeature::BareVariablesWait) {
            for (name, value) in names.iter().zip(&values) {
                self.name_assigned_slice(value, name.span);
            }
            let values = self.add_all(values);
            self.declarations.initializers.push(Initializer { order: index, span: names[0].span, targets, values });
        }
        Ok(Entity::Var(own))
    }
}
