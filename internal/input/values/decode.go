package values

import (
	"context"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/ccfg-lang/ccfg-go/internal/input/edit"
	"github.com/ccfg-lang/ccfg-go/internal/lang/program"
)

// Get stores the variable of this name in dst.
func (in *Input) Get(name string, dst reflect.Value) error {
	v, err := in.lookup(name)
	if err != nil {
		return err
	}
	if v.isAbsent() && dst.Kind() != reflect.Pointer {
		return fmt.Errorf("%s is absent from this input; ask for a *%v to get nil", name, dst.Type())
	}
	return in.store(name, v, dst)
}

// Decode fills the struct that target points to.
func (in *Input) Decode(target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() || pointer.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("cannot decode into %T; pass a pointer to a struct", target)
	} else if in.tree == nil {
		return errors.New("an empty Input has no variables")
	}
	return in.decode(pointer.Elem(), in.fieldsOf(pointer.Type().Elem()))
}

// Decoder returns a function that is Parse and then [Input.Decode], in less time, for texts that are known to be valid.
// T must be a struct. It is safe for concurrent use.
func Decoder[T any](p *program.Program) func(text []byte) (T, error) {
	type room struct {
		in Input
		v  T
	}
	l, lender := program.Derived(p, newLayout), edit.LenderOf(p)
	fields := (&Input{layout: l, body: l.top}).fieldsOf(reflect.TypeFor[T]())
	var spare atomic.Pointer[room]
	return func(text []byte) (T, error) {
		own := spare.Swap(nil)
		if own == nil {
			own = new(room)
		}
		err := lender.Lend(context.Background(), text, func(tree *edit.Input) error {
			own.in = Input{layout: l, tree: tree, body: l.top}
			return own.in.decode(reflect.ValueOf(&own.v).Elem(), fields)
		})
		v := own.v
		*own = room{}
		spare.Store(own)
		return v, err
	}
}

var unmarshaler = reflect.TypeFor[encoding.TextUnmarshaler]()

// isRows reports whether t is a slice of structs that stand for the passes of a loop.
func isRows(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct && !reflect.PointerTo(t.Elem()).Implements(unmarshaler)
}

// fields lists the fields of a struct that are to be filled.
func fields(t reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return !f.IsExported() || f.Tag.Get("ccfg") == "-" })
}

// variableOf returns the variable that a field stands for: its tag, its name, or its name in another case.
func variableOf(f reflect.StructField, variables []string) string {
	if tag := f.Tag.Get("ccfg"); tag != "" {
		return tag
	}
	if i := slices.IndexFunc(variables, func(name string) bool { return strings.EqualFold(name, f.Name) }); i >= 0 && !slices.Contains(variables, f.Name) {
		return variables[i]
	}
	return f.Name
}

// A field is one of a struct, and what fills it: a variable, or else the passes of some loops.
type field struct {
	reflect.StructField
	variable string
	loops    []*program.Loop
	// path, if set, is the loops around the one place that prints the variable, and then its read.
	path  []program.Node
	fault error
}

func (in *Input) fieldsOf(t reflect.Type) []field {
	if known, ok := in.body.fields.Load(t); ok {
		return known.([]field)
	}
	var list []field
	for _, f := range fields(t) {
		own := field{StructField: f, variable: variableOf(f, in.top.names)}
		if isRows(f.Type) {
			own.loops, own.fault = in.loopsOf(f.Type.Elem())
		} else {
			own.path = in.pathTo(own.variable, in.body.block, f.Type)
		}
		list = append(list, own)
	}
	in.body.fields.Store(t, list)
	return list
}

func (in *Input) decode(dst reflect.Value, list []field) error {
	for i := range list {
		f := &list[i]
		err := f.fault
		if target := dst.Field(f.Index[0]); err == nil && f.loops != nil {
			err = in.decodeRows(target, f.loops)
		} else if f.path != nil {
			err = in.storeAlong(f.path, in.tree.Child(in.row, f.path[0]), target)
		} else if err == nil {
			var v value
			if v, err = in.lookup(f.variable); err == nil {
				err = in.store(f.variable, v, target)
			}
		}
		if err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return nil
}

// pathTo returns nil unless b is sure to print the variable, at one place, and t has a slice for each loop around that.
func (in *Input) pathTo(variable string, b program.Block, t reflect.Type) []program.Node {
	printing := slices.DeleteFunc(slices.Clone(b), func(n program.Node) bool { return !slices.Contains(names(program.Block{n}), variable) })
	if len(printing) != 1 {
		return nil
	}
	switch n := printing[0].(type) {
	case *program.Read:
		if len(in.fixed[n.ID]) == 0 && !inRule(n.Var.Scope) {
			return printing
		}
	case *program.Loop:
		if t.Kind() != reflect.Slice {
			return nil
		}
		if rest := in.pathTo(variable, n.Body, t.Elem()); rest != nil {
			return append(printing, rest...)
		}
	}
	return nil
}

// storeAlong is lookup and store, with no search and no lists in between.
func (in *Input) storeAlong(path []program.Node, part edit.Part, dst reflect.Value) error {
	if read, ok := path[0].(*program.Read); ok {
		return in.store(read.Var.Name, value{read: read, part: part}, dst)
	}
	passes, first := in.tree.Passes(part), in.tree.Child(edit.Row{Loop: part}, path[1])
	if read, ok := path[1].(*program.Read); ok && read.Var.Type == program.Integer {
		switch list := dst.Addr().Interface().(type) {
		case *[]int:
			if storeIntegers(in.tree, part, first, list) {
				return nil
			}
		case *[]int64:
			if storeIntegers(in.tree, part, first, list) {
				return nil
			}
		}
	}
	makeSlice(dst, passes)
	for k := range passes {
		if err := in.storeAlong(path[1:], first.Later(part, k), dst.Index(k)); err != nil {
			return err
		}
	}
	return nil
}

// storeIntegers spares the commonest lists a reflection on each element. It reports whether all fit.
func storeIntegers[N int | int64](tree *edit.Input, loop, first edit.Part, dst *[]N) bool {
	list := make([]N, tree.Passes(loop))
	for k := range list {
		n, fits := tree.Num(first.Later(loop, k)).Int64()
		if list[k] = N(n); !fits || int64(list[k]) != n {
			return false
		}
	}
	*dst = list
	return true
}

// loopsOf returns the outermost loops that print the fields of a struct.
func (in *Input) loopsOf(row reflect.Type) (loops []*program.Loop, err error) {
	wanted := wantedBy(row, in.top.names, nil)
	in.body.block.Walk(func(n program.Node) {
		loop, ok := n.(*program.Loop)
		if ok && slices.ContainsFunc(wanted, func(name string) bool { return in.prints(loop, name) }) &&
			!slices.ContainsFunc(loops, func(outer *program.Loop) bool { return loop.Scope.Within(outer.Scope) }) {
			loops = append(loops, loop)
		}
	})
	if len(loops) == 0 {
		return nil, fmt.Errorf("no loop here prints any of %s", strings.Join(wanted, ", "))
	}
	for _, loop := range loops {
		if slices.ContainsFunc(wanted, func(name string) bool { return in.prints(loop, name) != in.prints(loops[0], name) }) {
			return nil, errors.New("its fields are printed by different loops; give each loop a slice of its own")
		}
	}
	return loops, nil
}

func (in *Input) decodeRows(dst reflect.Value, loops []*program.Loop) (err error) {
	isWanted := func(loop *program.Loop) bool { return slices.Contains(loops, loop) }
	rows := 0
	in.eachLoop(isWanted, func(loop edit.Part) { rows += in.tree.Passes(loop) })
	makeSlice(dst, rows)
	rows = 0
	in.eachLoop(isWanted, func(loop edit.Part) {
		pass := in.pass(loop, 0)
		fields := pass.fieldsOf(dst.Type().Elem())
		for ; pass.row.Pass < in.tree.Passes(loop) && err == nil; pass.row.Pass++ {
			err = pass.decode(dst.Index(rows), fields)
			rows++
		}
	})
	return err
}

// makeSlice is reflect.MakeSlice with one allocation in place of two.
func makeSlice(dst reflect.Value, length int) {
	dst.SetZero()
	dst.Grow(max(length, 1))
	dst.SetLen(length)
	dst.SetCap(length)
}

// wantedBy lists the variables that the fields of t name, at any depth.
func wantedBy(t reflect.Type, variables []string, around []reflect.Type) []string {
	var wanted []string
	for _, f := range fields(t) {
		if !isRows(f.Type) {
			wanted = append(wanted, variableOf(f, variables))
		} else if !slices.Contains(around, f.Type) {
			wanted = append(wanted, wantedBy(f.Type.Elem(), variables, append(around, f.Type))...)
		}
	}
	return wanted
}

func (in *Input) store(name string, v value, dst reflect.Value) error {
	switch kind := dst.Kind(); {
	case v.isAbsent():
		dst.SetZero()
		return nil
	case kind == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return in.store(name, v, dst.Elem())
	case !v.isList:
		return in.storeItem(name, v, dst)
	case kind == reflect.String && !slices.ContainsFunc(v.list, func(item value) bool { return !in.isCharacter(item) }):
		// A row of a grid.
		var row []byte
		for _, item := range v.list {
			row = append(row, in.tree.Text(item.part)...)
		}
		dst.SetString(string(row))
		return nil
	case kind == reflect.Slice:
		makeSlice(dst, len(v.list))
	case kind != reflect.Array || dst.Len() != len(v.list):
		return fmt.Errorf("%s holds a list of %d here, which does not fit in %v", name, len(v.list), dst.Type())
	}
	for i, item := range v.list {
		if err := in.store(name, item, dst.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (in *Input) isCharacter(v value) bool {
	return v.read != nil && v.read.Var.Type == program.String && in.tree.Length(v.part) == 1
}

func (in *Input) storeItem(name string, v value, dst reflect.Value) error {
	// Most values are plain integers, which need not be spelled and parsed again.
	if t := dst.Type(); v.read.Var.Type == program.Integer && (t == reflect.TypeFor[int]() || t == reflect.TypeFor[int64]()) {
		if n, fits := in.tree.Num(v.part).Int64(); fits && !dst.OverflowInt(n) {
			dst.SetInt(n)
			return nil
		}
	}
	text, kind := in.tree.Text(v.part), dst.Kind()
	isString := v.read.Var.Type == program.String
	if v.read.Var.Width > 0 && kind != reflect.String {
		// Leading zeros would be read as octal.
		text = text[len(text)-max(len(strings.TrimLeft(text, "0")), 1):]
	}
	fits := true
	switch {
	case dst.Addr().Type().Implements(unmarshaler):
		fits = dst.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)) == nil
	case kind == reflect.String:
		dst.SetString(text)
	case isString && kind == reflect.Slice && dst.Type().Elem().Kind() == reflect.Uint8:
		dst.SetBytes([]byte(text))
	case isString && len(text) == 1 && kind == reflect.Uint8:
		dst.SetUint(uint64(text[0]))
	case isString:
		return fmt.Errorf("%s is a string, not %v", name, dst.Type())
	case dst.CanFloat():
		f, err := strconv.ParseFloat(text, dst.Type().Bits())
		fits = err == nil
		dst.SetFloat(f)
	case v.read.Var.Type == program.Decimal:
		return fmt.Errorf("%s is a decimal, not %v; use float64, big.Rat or string", name, dst.Type())
	case dst.CanInt():
		n, err := strconv.ParseInt(text, 10, dst.Type().Bits())
		fits = err == nil
		dst.SetInt(n)
	case dst.CanUint():
		n, err := strconv.ParseUint(text, 10, dst.Type().Bits())
		fits = err == nil
		dst.SetUint(n)
	default:
		return fmt.Errorf("%s is an integer, not %v", name, dst.Type())
	}
	if !fits {
		return fmt.Errorf("%s holds %.40s, which does not fit in %v", name, in.tree.Text(v.part), dst.Type())
	}
	return nil
}
