package register

import "slices"

// Op is an operation. Below, A to D are an instruction's registers, and A+1 is the register after A.
type Op uint8

// An instruction that does not succeed goes to its Else, unless it is said to bail.
const (
	Bail Op = iota // the pass is left to the general engine
	Halt           // the block ends before this pass
	Jump

	RequireLess    // A < B
	RequireAtMost  // A <= B
	RequireEqual   // A = B
	RequireUnequal // A != B
	RequireWithin  // B <= A <= C

	// A loop has its index in A, and in B how many passes are left, the running one included.
	Next      // while more than D are left: add C to the index, put the byte After if that is not 0, and go to Else
	NextBlock // the same for the outermost loop, which also ends past Soft
	Batch     // do many passes at once, as Batches[Data] says, but leave C and one more

	// These set A from B, C and D, as in package formula. They bail at an overflow.
	Move
	Add
	Sub
	Mul
	Div
	Mod
	Pow
	Min
	Max
	Less
	AtMost
	Equal
	Unequal
	Select
	Lookup // A = Tables[Data][B]
	Call   // A = Functions[Data] of More, or of the string B; A+1 says whether that is undefined

	// A register for a string holds its length, and has the bytes beside it.
	Character // A = the byte of string B at position C, from 1; -1 if there is none
	Spelled   // A = the string of symbol B
	Letter    // A = the string of byte B
	Compare   // A = -1, 0 or 1, as string B is before, equal to or after string C
	Magnitude // A = the numeral B without its sign
	Order     // Compare, for the numerals B and C
	Match     // A = whether string B is in Patterns[Data], whose classes have the counts More
	Count     // A = how many bytes of string B are in Sets[Data]

	// A variable or an aggregate has its value in A, its place in A+1, and in A+2 whether it is absent.
	Bind     // the value B, at the place of the last read
	BindText // the same for a string
	// These four take the value B if C is not 0.
	Sum
	Least
	Greatest
	Fold // by Functions[Data]

	// Arrays[Data] says which array, and More are the subscripts. D is 1 in a Load that only guides.
	Load    // A = the element, with C added to a list's subscript; A+1, A+2 and A+3 say whether it is missing, absent or undefined
	Store   // the element = A
	Advance // go to Else if it can put in A the element before, plus B, and store that; for a Step, see advanceAll
	Reserve // as program.Reserve
	Present // A = as program.OpPresent
	Extent  // A and A+1 = the lowest and the highest subscript of the row; A+2 says whether there are none
	Clear   // the array is absent

	// Predicates[Data] says which predicate.
	Start    // over A..B
	Shut     // it takes no rows, and is absent
	Feed     // the row A, B, if C is not 0
	FeedList // the row More, if C is not 0
	Holds    // A = whether it holds; A+1 says whether it is absent

	// Histories[Data] says which set or changing array, More is the key and B the line. Each applies if C is not 0.
	Contains // A = whether the key is a member
	Recall   // A = the element, or D if it has its first value; it bails if that is absent
	Expect   // a Recall is about to come
	Members  // A = how many there are now
	Insert
	Erase
	EraseAll
	Replace // the element = A
	Revert  // take back the changes of the line
	Forget  // take back all

	Watch // A and A+1 = the least and the greatest B so far, if C is not 0
	Note  // set bit k of A if B is Tables[Data][k]

	// The reader's. Each but Switch then expects the byte After, if that is not 0.
	ReadText     // Text
	ReadLiteral  // the same, as a value that has a place
	ReadInteger  // A, within B..C
	ReadDigits   // A, of exactly Data digits
	ReadDecimal  // A, in units of the last place of Spellings[Data]
	ReadNumeral  // the string A, which spells an integer of any size
	ReadLetter   // the symbol A, by Tables[Data]
	ReadWord     // the symbol A, one of Words[Data]
	ReadString   // A, of B to C bytes of Sets[Data]
	ReadOptional // the same, with the space that is due if the string is not empty
	ReadSpace    // the space, if one is due
	Switch       // go to the one target of Switches[Data] that the next bytes allow, or bail

	// The writer's. Each Put then puts the byte After, if that is not 0.
	PutText     // Text
	PutInteger  // Text, and then A
	PutDigits   // A, padded to Data digits
	PutDecimal  // A, by Spellings[Data], with at least B places
	PutWord     // the symbol A
	PutString   // the string A, which Spell has left in place
	PutOptional // the same, with the space that is due if the string is not empty
	PutSpace    // the space, if one is due

	Draw         // A from Sources[Data], within B..C in steps of D; More holds its pace, if it has one
	DrawAndPut   // Draw, and then PutInteger
	Redraw       // the same after a rejection; it goes to Else with the new value, or bails
	Coin         // A = 0 or 1
	Decide       // A and A+1 = the limits of one option that is possible; More has three registers for each
	Pick         // go to a target of Choices[Data], by weight
	Repick       // the same without the alternative B and those before it in A, or bail
	Spell        // fill the string A from Sources[Data], whose classes have the counts More
	SpellNumeral // A = the numeral of a number from Sources[Data]
	Blank        // A = room for a string of length B, on a line whose Spacing is C; B is at most Data, if that fits
	SetLetter    // the byte of string A at position B = the symbol C
	Plan         // have the host plan the loop Data from More; it sets registers from A on
	SpellAtOnce  // go to Else if the host has spelled the string A for the loop Data
	Unplan       // a pass of the loop Data is over, and so are the plans made in it
	Allot        // A to A+3 = the limits and the aims of a pass, by Budgets[Data], with B passes left
	Spend        // add A to Budgets[Data], with B passes left
	Spent        // A = what Budgets[Data] has come to

	ops
)

// shape says what an operation does with its registers.
type shape struct {
	name string
	// operands has a letter for each of A, B, C and D: it is read, written, updated, or not a register.
	operands string
	// span is how many registers from A on are written or updated.
	span int
	// pure means that it can be dropped if nothing reads those.
	pure bool
}

var shapes = [ops]shape{
	Bail: {name: "bail"}, Halt: {name: "halt"}, Jump: {name: "jump"},

	RequireLess:    {"require <", "rr", 0, false},
	RequireAtMost:  {"require <=", "rr", 0, false},
	RequireEqual:   {"require =", "rr", 0, false},
	RequireUnequal: {"require !=", "rr", 0, false},
	RequireWithin:  {"require within", "rrr", 0, false},
	Next:           {"next", "urrr", 1, false},
	NextBlock:      {"next or halt", "urrr", 1, false},
	Batch:          {"batch", "urr", 1, false},

	Move:    {"move", "wr", 1, true},
	Add:     {"add", "wrr", 1, true},
	Sub:     {"sub", "wrr", 1, true},
	Mul:     {"mul", "wrr", 1, true},
	Div:     {"div", "wrr", 1, true},
	Mod:     {"mod", "wrr", 1, true},
	Pow:     {"pow", "wrr", 1, true},
	Min:     {"min", "wrr", 1, true},
	Max:     {"max", "wrr", 1, true},
	Less:    {"less", "wrr", 1, true},
	AtMost:  {"at most", "wrr", 1, true},
	Equal:   {"equal", "wrr", 1, true},
	Unequal: {"unequal", "wrr", 1, true},
	Select:  {"select", "wrrr", 1, true},
	Lookup:  {"look up", "wr", 1, true},
	Call:    {"call", "wr", 2, true},

	Character: {"character", "wrr", 1, true},
	Spelled:   {"spelled", "wr", 1, true},
	Letter:    {"letter", "wr", 1, true},
	Compare:   {"compare", "wrr", 1, true},
	Magnitude: {"magnitude", "wr", 1, true},
	Order:     {"order", "wrr", 1, true},
	Match:     {"match", "wr", 1, true},
	Count:     {"count", "wr", 1, true},

	Bind:     {"bind", "wr", 3, true},
	BindText: {"bind text", "wr", 3, true},
	Sum:      {"sum", "urr", 3, false},
	Least:    {"least", "urr", 3, false},
	Greatest: {"greatest", "urr", 3, false},
	Fold:     {"fold", "urr", 3, false},

	Load:    {"load", "w-r", 4, true},
	Store:   {"store", "r", 0, false},
	Advance: {"advance", "wr", 1, false},
	Reserve: {name: "reserve"},
	Present: {"present", "w", 1, true},
	Extent:  {"extent", "w", 3, true},
	Clear:   {name: "clear"},

	Start:    {"start", "rr", 0, false},
	Shut:     {name: "shut"},
	Feed:     {"feed", "rrr", 0, false},
	FeedList: {"feed list", "--r", 0, false},
	Holds:    {"holds", "w", 2, true},

	Contains: {"contains", "wrr", 1, true},
	Recall:   {"recall", "wrrr", 1, true},
	Expect:   {name: "expect"},
	Members:  {"members", "w", 1, true},
	Insert:   {"insert", "-rr", 0, false},
	Erase:    {"erase", "-rr", 0, false},
	EraseAll: {"erase all", "-rr", 0, false},
	Replace:  {"replace", "rrr", 0, false},
	Revert:   {"revert", "-r", 0, false},
	Forget:   {name: "forget"},

	Watch: {"watch", "urr", 2, false},
	Note:  {"note", "ur", 1, false},

	ReadText:     {name: "read text"},
	ReadLiteral:  {name: "read literal"},
	ReadInteger:  {"read integer", "wrr", 1, false},
	ReadDigits:   {"read digits", "w", 1, false},
	ReadDecimal:  {"read decimal", "w", 1, false},
	ReadNumeral:  {"read numeral", "w", 1, false},
	ReadLetter:   {"read letter", "w", 1, false},
	ReadWord:     {"read word", "w", 1, false},
	ReadString:   {"read string", "wrr", 1, false},
	ReadOptional: {"read optional", "wrru", 1, false},
	ReadSpace:    {"read space", "r", 0, false},
	Switch:       {name: "switch"},

	PutText:     {name: "put text"},
	PutInteger:  {"put integer", "r", 0, false},
	PutDigits:   {"put digits", "r", 0, false},
	PutDecimal:  {"put decimal", "rr", 0, false},
	PutWord:     {"put word", "r", 0, false},
	PutString:   {"put string", "r", 0, false},
	PutOptional: {"put optional", "r--u", 0, false},
	PutSpace:    {"put space", "r", 0, false},

	Draw:         {"draw", "wrrr", 1, false},
	DrawAndPut:   {"draw and put", "wrrr", 1, false},
	Redraw:       {"redraw", "wrrr", 1, false},
	Coin:         {"coin", "w", 1, true},
	Decide:       {"decide", "w", 2, false},
	Pick:         {"pick", "w", 1, false},
	Repick:       {"pick again", "ur", 1, false},
	Spell:        {"spell", "r", 0, false},
	SpellNumeral: {"spell numeral", "w", 1, false},
	Blank:        {"blank", "wrr", 1, false},
	SetLetter:    {"set letter", "rrr", 0, false},
	Plan:         {"plan", "w", 0, false},
	SpellAtOnce:  {"spell at once", "r", 0, false},
	Unplan:       {name: "unplan"},
	Allot:        {"allot", "wr", 4, false},
	Spend:        {"spend", "rr", 0, false},
	Spent:        {"spent", "w", 1, true},
}

func (op Op) String() string { return shapes[op].name }

// Reads calls visit for each register whose value the instruction uses, apart from those that it updates.
func (in *Instruction) Reads(visit func(Register)) {
	for k, role := range shapes[in.Op].operands {
		if role == 'r' {
			visit([...]Register{in.A, in.B, in.C, in.D}[k])
		}
	}
	for _, r := range in.More {
		visit(r)
	}
}

// Writes calls visit for each register from A on that the instruction sets.
func (in *Instruction) Writes(visit func(Register)) {
	for k := range shapes[in.Op].span {
		visit(in.A + Register(k))
	}
}

// IsPure reports whether the instruction matters only through what it Writes.
func (in *Instruction) IsPure() bool { return shapes[in.Op].pure && !in.Insists }

// GoesOn reports whether the next instruction may run after this one.
func (in *Instruction) GoesOn() bool {
	return !slices.Contains([]Op{Bail, Halt, Jump, Switch, Pick, Repick, Redraw}, in.Op)
}

// Puts reports whether op only adds to the text.
func (op Op) Puts() bool { return PutText <= op && op <= PutSpace }
