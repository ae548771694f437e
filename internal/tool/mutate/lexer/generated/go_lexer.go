// Code generated from GoLexer.g4 by ANTLR 4.13.2. DO NOT EDIT.

package generated

import (
	"fmt"
	"github.com/antlr4-go/antlr/v4"
	"sync"
	"unicode"
)

// Suppress unused import error
var _ = fmt.Printf
var _ = sync.Once{}
var _ = unicode.IsLetter

type GoLexer struct {
	*antlr.BaseLexer
	channelNames []string
	modeNames    []string
	// TODO: EOF string
}

var GoLexerLexerStaticData struct {
	once                   sync.Once
	serializedATN          []int32
	ChannelNames           []string
	ModeNames              []string
	LiteralNames           []string
	SymbolicNames          []string
	RuleNames              []string
	PredictionContextCache *antlr.PredictionContextCache
	atn                    *antlr.ATN
	decisionToDFA          []*antlr.DFA
}

func golexerLexerInit() {
	staticData := &GoLexerLexerStaticData
	staticData.ChannelNames = []string{
		"DEFAULT_TOKEN_CHANNEL", "HIDDEN",
	}
	staticData.ModeNames = []string{
		"DEFAULT_MODE",
	}
	staticData.LiteralNames = []string{
		"", "", "", "'\\n'",
	}
	staticData.SymbolicNames = []string{
		"", "Comment", "Space", "Newline", "String", "Number", "Word", "Operator",
	}
	staticData.RuleNames = []string{
		"Comment", "Space", "Newline", "String", "Number", "Word", "Operator",
		"Letter", "Escape",
	}
	staticData.PredictionContextCache = antlr.NewPredictionContextCache()
	staticData.serializedATN = []int32{
		4, 0, 7, 156, 6, -1, 2, 0, 7, 0, 2, 1, 7, 1, 2, 2, 7, 2, 2, 3, 7, 3, 2,
		4, 7, 4, 2, 5, 7, 5, 2, 6, 7, 6, 2, 7, 7, 7, 2, 8, 7, 8, 1, 0, 1, 0, 1,
		0, 1, 0, 5, 0, 24, 8, 0, 10, 0, 12, 0, 27, 9, 0, 1, 0, 1, 0, 1, 0, 1, 0,
		5, 0, 33, 8, 0, 10, 0, 12, 0, 36, 9, 0, 1, 0, 1, 0, 1, 0, 3, 0, 41, 8,
		0, 3, 0, 43, 8, 0, 1, 0, 1, 0, 1, 1, 4, 1, 48, 8, 1, 11, 1, 12, 1, 49,
		1, 1, 1, 1, 1, 2, 1, 2, 1, 3, 1, 3, 5, 3, 58, 8, 3, 10, 3, 12, 3, 61, 9,
		3, 1, 3, 3, 3, 64, 8, 3, 1, 3, 1, 3, 1, 3, 5, 3, 69, 8, 3, 10, 3, 12, 3,
		72, 9, 3, 1, 3, 3, 3, 75, 8, 3, 1, 3, 1, 3, 1, 3, 5, 3, 80, 8, 3, 10, 3,
		12, 3, 83, 9, 3, 1, 3, 3, 3, 86, 8, 3, 3, 3, 88, 8, 3, 1, 4, 1, 4, 1, 4,
		1, 4, 1, 4, 5, 4, 95, 8, 4, 10, 4, 12, 4, 98, 9, 4, 1, 4, 3, 4, 101, 8,
		4, 1, 4, 1, 4, 1, 4, 1, 4, 5, 4, 107, 8, 4, 10, 4, 12, 4, 110, 9, 4, 3,
		4, 112, 8, 4, 1, 5, 1, 5, 1, 5, 5, 5, 117, 8, 5, 10, 5, 12, 5, 120, 9,
		5, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1,
		6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 1, 6, 3, 6, 144,
		8, 6, 1, 6, 3, 6, 147, 8, 6, 1, 6, 3, 6, 150, 8, 6, 1, 7, 1, 7, 1, 8, 1,
		8, 1, 8, 1, 34, 0, 9, 1, 1, 3, 2, 5, 3, 7, 4, 9, 5, 11, 6, 13, 7, 15, 0,
		17, 0, 1, 0, 14, 1, 0, 10, 10, 3, 0, 9, 9, 13, 13, 32, 32, 1, 0, 96, 96,
		3, 0, 10, 10, 34, 34, 92, 92, 3, 0, 10, 10, 39, 39, 92, 92, 2, 0, 88, 88,
		120, 120, 2, 0, 80, 80, 112, 112, 2, 0, 43, 43, 45, 45, 5, 0, 46, 46, 48,
		57, 65, 90, 95, 95, 97, 122, 1, 0, 48, 57, 2, 0, 69, 69, 101, 101, 7, 0,
		46, 46, 48, 57, 65, 87, 89, 90, 95, 95, 97, 119, 121, 122, 8, 0, 33, 33,
		37, 38, 42, 43, 45, 45, 47, 47, 60, 62, 94, 94, 124, 124, 4, 0, 65, 90,
		95, 95, 97, 122, 128, 1114111, 188, 0, 1, 1, 0, 0, 0, 0, 3, 1, 0, 0, 0,
		0, 5, 1, 0, 0, 0, 0, 7, 1, 0, 0, 0, 0, 9, 1, 0, 0, 0, 0, 11, 1, 0, 0, 0,
		0, 13, 1, 0, 0, 0, 1, 42, 1, 0, 0, 0, 3, 47, 1, 0, 0, 0, 5, 53, 1, 0, 0,
		0, 7, 87, 1, 0, 0, 0, 9, 111, 1, 0, 0, 0, 11, 113, 1, 0, 0, 0, 13, 149,
		1, 0, 0, 0, 15, 151, 1, 0, 0, 0, 17, 153, 1, 0, 0, 0, 19, 20, 5, 47, 0,
		0, 20, 21, 5, 47, 0, 0, 21, 25, 1, 0, 0, 0, 22, 24, 8, 0, 0, 0, 23, 22,
		1, 0, 0, 0, 24, 27, 1, 0, 0, 0, 25, 23, 1, 0, 0, 0, 25, 26, 1, 0, 0, 0,
		26, 43, 1, 0, 0, 0, 27, 25, 1, 0, 0, 0, 28, 29, 5, 47, 0, 0, 29, 30, 5,
		42, 0, 0, 30, 34, 1, 0, 0, 0, 31, 33, 9, 0, 0, 0, 32, 31, 1, 0, 0, 0, 33,
		36, 1, 0, 0, 0, 34, 35, 1, 0, 0, 0, 34, 32, 1, 0, 0, 0, 35, 40, 1, 0, 0,
		0, 36, 34, 1, 0, 0, 0, 37, 38, 5, 42, 0, 0, 38, 41, 5, 47, 0, 0, 39, 41,
		5, 0, 0, 1, 40, 37, 1, 0, 0, 0, 40, 39, 1, 0, 0, 0, 41, 43, 1, 0, 0, 0,
		42, 19, 1, 0, 0, 0, 42, 28, 1, 0, 0, 0, 43, 44, 1, 0, 0, 0, 44, 45, 6,
		0, 0, 0, 45, 2, 1, 0, 0, 0, 46, 48, 7, 1, 0, 0, 47, 46, 1, 0, 0, 0, 48,
		49, 1, 0, 0, 0, 49, 47, 1, 0, 0, 0, 49, 50, 1, 0, 0, 0, 50, 51, 1, 0, 0,
		0, 51, 52, 6, 1, 0, 0, 52, 4, 1, 0, 0, 0, 53, 54, 5, 10, 0, 0, 54, 6, 1,
		0, 0, 0, 55, 59, 5, 96, 0, 0, 56, 58, 8, 2, 0, 0, 57, 56, 1, 0, 0, 0, 58,
		61, 1, 0, 0, 0, 59, 57, 1, 0, 0, 0, 59, 60, 1, 0, 0, 0, 60, 63, 1, 0, 0,
		0, 61, 59, 1, 0, 0, 0, 62, 64, 5, 96, 0, 0, 63, 62, 1, 0, 0, 0, 63, 64,
		1, 0, 0, 0, 64, 88, 1, 0, 0, 0, 65, 70, 5, 34, 0, 0, 66, 69, 3, 17, 8,
		0, 67, 69, 8, 3, 0, 0, 68, 66, 1, 0, 0, 0, 68, 67, 1, 0, 0, 0, 69, 72,
		1, 0, 0, 0, 70, 68, 1, 0, 0, 0, 70, 71, 1, 0, 0, 0, 71, 74, 1, 0, 0, 0,
		72, 70, 1, 0, 0, 0, 73, 75, 5, 34, 0, 0, 74, 73, 1, 0, 0, 0, 74, 75, 1,
		0, 0, 0, 75, 88, 1, 0, 0, 0, 76, 81, 5, 39, 0, 0, 77, 80, 3, 17, 8, 0,
		78, 80, 8, 4, 0, 0, 79, 77, 1, 0, 0, 0, 79, 78, 1, 0, 0, 0, 80, 83, 1,
		0, 0, 0, 81, 79, 1, 0, 0, 0, 81, 82, 1, 0, 0, 0, 82, 85, 1, 0, 0, 0, 83,
		81, 1, 0, 0, 0, 84, 86, 5, 39, 0, 0, 85, 84, 1, 0, 0, 0, 85, 86, 1, 0,
		0, 0, 86, 88, 1, 0, 0, 0, 87, 55, 1, 0, 0, 0, 87, 65, 1, 0, 0, 0, 87, 76,
		1, 0, 0, 0, 88, 8, 1, 0, 0, 0, 89, 90, 5, 48, 0, 0, 90, 96, 7, 5, 0, 0,
		91, 92, 7, 6, 0, 0, 92, 95, 7, 7, 0, 0, 93, 95, 7, 8, 0, 0, 94, 91, 1,
		0, 0, 0, 94, 93, 1, 0, 0, 0, 95, 98, 1, 0, 0, 0, 96, 94, 1, 0, 0, 0, 96,
		97, 1, 0, 0, 0, 97, 112, 1, 0, 0, 0, 98, 96, 1, 0, 0, 0, 99, 101, 5, 46,
		0, 0, 100, 99, 1, 0, 0, 0, 100, 101, 1, 0, 0, 0, 101, 102, 1, 0, 0, 0,
		102, 108, 7, 9, 0, 0, 103, 104, 7, 10, 0, 0, 104, 107, 7, 7, 0, 0, 105,
		107, 7, 11, 0, 0, 106, 103, 1, 0, 0, 0, 106, 105, 1, 0, 0, 0, 107, 110,
		1, 0, 0, 0, 108, 106, 1, 0, 0, 0, 108, 109, 1, 0, 0, 0, 109, 112, 1, 0,
		0, 0, 110, 108, 1, 0, 0, 0, 111, 89, 1, 0, 0, 0, 111, 100, 1, 0, 0, 0,
		112, 10, 1, 0, 0, 0, 113, 118, 3, 15, 7, 0, 114, 117, 3, 15, 7, 0, 115,
		117, 7, 9, 0, 0, 116, 114, 1, 0, 0, 0, 116, 115, 1, 0, 0, 0, 117, 120,
		1, 0, 0, 0, 118, 116, 1, 0, 0, 0, 118, 119, 1, 0, 0, 0, 119, 12, 1, 0,
		0, 0, 120, 118, 1, 0, 0, 0, 121, 122, 5, 46, 0, 0, 122, 123, 5, 46, 0,
		0, 123, 150, 5, 46, 0, 0, 124, 125, 5, 58, 0, 0, 125, 150, 5, 61, 0, 0,
		126, 127, 5, 60, 0, 0, 127, 150, 5, 45, 0, 0, 128, 129, 5, 43, 0, 0, 129,
		150, 5, 43, 0, 0, 130, 131, 5, 45, 0, 0, 131, 150, 5, 45, 0, 0, 132, 133,
		5, 38, 0, 0, 133, 150, 5, 38, 0, 0, 134, 135, 5, 124, 0, 0, 135, 150, 5,
		124, 0, 0, 136, 137, 5, 60, 0, 0, 137, 144, 5, 60, 0, 0, 138, 139, 5, 62,
		0, 0, 139, 144, 5, 62, 0, 0, 140, 141, 5, 38, 0, 0, 141, 144, 5, 94, 0,
		0, 142, 144, 7, 12, 0, 0, 143, 136, 1, 0, 0, 0, 143, 138, 1, 0, 0, 0, 143,
		140, 1, 0, 0, 0, 143, 142, 1, 0, 0, 0, 144, 146, 1, 0, 0, 0, 145, 147,
		5, 61, 0, 0, 146, 145, 1, 0, 0, 0, 146, 147, 1, 0, 0, 0, 147, 150, 1, 0,
		0, 0, 148, 150, 9, 0, 0, 0, 149, 121, 1, 0, 0, 0, 149, 124, 1, 0, 0, 0,
		149, 126, 1, 0, 0, 0, 149, 128, 1, 0, 0, 0, 149, 130, 1, 0, 0, 0, 149,
		132, 1, 0, 0, 0, 149, 134, 1, 0, 0, 0, 149, 143, 1, 0, 0, 0, 149, 148,
		1, 0, 0, 0, 150, 14, 1, 0, 0, 0, 151, 152, 7, 13, 0, 0, 152, 16, 1, 0,
		0, 0, 153, 154, 5, 92, 0, 0, 154, 155, 9, 0, 0, 0, 155, 18, 1, 0, 0, 0,
		26, 0, 25, 34, 40, 42, 49, 59, 63, 68, 70, 74, 79, 81, 85, 87, 94, 96,
		100, 106, 108, 111, 116, 118, 143, 146, 149, 1, 6, 0, 0,
	}
	deserializer := antlr.NewATNDeserializer(nil)
	staticData.atn = deserializer.Deserialize(staticData.serializedATN)
	atn := staticData.atn
	staticData.decisionToDFA = make([]*antlr.DFA, len(atn.DecisionToState))
	decisionToDFA := staticData.decisionToDFA
	for index, state := range atn.DecisionToState {
		decisionToDFA[index] = antlr.NewDFA(state, index)
	}
}

// GoLexerInit initializes any static state used to implement GoLexer. By default the
// static state used to implement the lexer is lazily initialized during the first call to
// NewGoLexer(). You can call this function if you wish to initialize the static state ahead
// of time.
func GoLexerInit() {
	staticData := &GoLexerLexerStaticData
	staticData.once.Do(golexerLexerInit)
}

// NewGoLexer produces a new lexer instance for the optional input antlr.CharStream.
func NewGoLexer(input antlr.CharStream) *GoLexer {
	GoLexerInit()
	l := new(GoLexer)
	l.BaseLexer = antlr.NewBaseLexer(input)
	staticData := &GoLexerLexerStaticData
	l.Interpreter = antlr.NewLexerATNSimulator(l, staticData.atn, staticData.decisionToDFA, staticData.PredictionContextCache)
	l.channelNames = staticData.ChannelNames
	l.modeNames = staticData.ModeNames
	l.RuleNames = staticData.RuleNames
	l.LiteralNames = staticData.LiteralNames
	l.SymbolicNames = staticData.SymbolicNames
	l.GrammarFileName = "GoLexer.g4"
	// TODO: l.EOF = antlr.TokenEOF

	return l
}

// GoLexer tokens.
const (
	GoLexerComment  = 1
	GoLexerSpace    = 2
	GoLexerNewline  = 3
	GoLexerString_  = 4
	GoLexerNumber   = 5
	GoLexerWord     = 6
	GoLexerOperator = 7
)
