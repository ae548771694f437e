// Code generated from JavaLexer.g4 by ANTLR 4.13.2. DO NOT EDIT.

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

type JavaLexer struct {
	*antlr.BaseLexer
	channelNames []string
	modeNames    []string
	// TODO: EOF string
}

var JavaLexerLexerStaticData struct {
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

func javalexerLexerInit() {
	staticData := &JavaLexerLexerStaticData
	staticData.ChannelNames = []string{
		"DEFAULT_TOKEN_CHANNEL", "HIDDEN",
	}
	staticData.ModeNames = []string{
		"DEFAULT_MODE",
	}
	staticData.SymbolicNames = []string{
		"", "Comment", "Space", "String", "Number", "Word", "Operator",
	}
	staticData.RuleNames = []string{
		"Comment", "Space", "String", "Number", "Word", "Operator", "Letter",
		"Escape",
	}
	staticData.PredictionContextCache = antlr.NewPredictionContextCache()
	staticData.serializedATN = []int32{
		4, 0, 6, 162, 6, -1, 2, 0, 7, 0, 2, 1, 7, 1, 2, 2, 7, 2, 2, 3, 7, 3, 2,
		4, 7, 4, 2, 5, 7, 5, 2, 6, 7, 6, 2, 7, 7, 7, 1, 0, 1, 0, 1, 0, 1, 0, 5,
		0, 22, 8, 0, 10, 0, 12, 0, 25, 9, 0, 1, 0, 1, 0, 1, 0, 1, 0, 5, 0, 31,
		8, 0, 10, 0, 12, 0, 34, 9, 0, 1, 0, 1, 0, 1, 0, 3, 0, 39, 8, 0, 3, 0, 41,
		8, 0, 1, 0, 1, 0, 1, 1, 4, 1, 46, 8, 1, 11, 1, 12, 1, 47, 1, 1, 1, 1, 1,
		2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 5, 2, 58, 8, 2, 10, 2, 12, 2, 61, 9, 2,
		1, 2, 1, 2, 1, 2, 1, 2, 3, 2, 67, 8, 2, 1, 2, 1, 2, 1, 2, 5, 2, 72, 8,
		2, 10, 2, 12, 2, 75, 9, 2, 1, 2, 3, 2, 78, 8, 2, 1, 2, 1, 2, 1, 2, 5, 2,
		83, 8, 2, 10, 2, 12, 2, 86, 9, 2, 1, 2, 3, 2, 89, 8, 2, 3, 2, 91, 8, 2,
		1, 3, 1, 3, 1, 3, 1, 3, 1, 3, 5, 3, 98, 8, 3, 10, 3, 12, 3, 101, 9, 3,
		1, 3, 3, 3, 104, 8, 3, 1, 3, 1, 3, 1, 3, 1, 3, 5, 3, 110, 8, 3, 10, 3,
		12, 3, 113, 9, 3, 3, 3, 115, 8, 3, 1, 4, 1, 4, 1, 4, 5, 4, 120, 8, 4, 10,
		4, 12, 4, 123, 9, 4, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1,
		5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1, 5, 1,
		5, 1, 5, 1, 5, 3, 5, 148, 8, 5, 1, 5, 3, 5, 151, 8, 5, 1, 5, 3, 5, 154,
		8, 5, 1, 6, 1, 6, 1, 7, 1, 7, 1, 7, 3, 7, 161, 8, 7, 2, 32, 59, 0, 8, 1,
		1, 3, 2, 5, 3, 7, 4, 9, 5, 11, 6, 13, 0, 15, 0, 1, 0, 14, 1, 0, 10, 10,
		3, 0, 9, 10, 12, 13, 32, 32, 1, 0, 92, 92, 3, 0, 10, 10, 34, 34, 92, 92,
		3, 0, 10, 10, 39, 39, 92, 92, 2, 0, 88, 88, 120, 120, 2, 0, 80, 80, 112,
		112, 2, 0, 43, 43, 45, 45, 5, 0, 46, 46, 48, 57, 65, 90, 95, 95, 97, 122,
		1, 0, 48, 57, 2, 0, 69, 69, 101, 101, 7, 0, 46, 46, 48, 57, 65, 87, 89,
		90, 95, 95, 97, 119, 121, 122, 8, 0, 33, 33, 37, 38, 42, 43, 45, 45, 47,
		47, 60, 62, 94, 94, 124, 124, 5, 0, 36, 36, 65, 90, 95, 95, 97, 122, 128,
		1114111, 196, 0, 1, 1, 0, 0, 0, 0, 3, 1, 0, 0, 0, 0, 5, 1, 0, 0, 0, 0,
		7, 1, 0, 0, 0, 0, 9, 1, 0, 0, 0, 0, 11, 1, 0, 0, 0, 1, 40, 1, 0, 0, 0,
		3, 45, 1, 0, 0, 0, 5, 90, 1, 0, 0, 0, 7, 114, 1, 0, 0, 0, 9, 116, 1, 0,
		0, 0, 11, 153, 1, 0, 0, 0, 13, 155, 1, 0, 0, 0, 15, 157, 1, 0, 0, 0, 17,
		18, 5, 47, 0, 0, 18, 19, 5, 47, 0, 0, 19, 23, 1, 0, 0, 0, 20, 22, 8, 0,
		0, 0, 21, 20, 1, 0, 0, 0, 22, 25, 1, 0, 0, 0, 23, 21, 1, 0, 0, 0, 23, 24,
		1, 0, 0, 0, 24, 41, 1, 0, 0, 0, 25, 23, 1, 0, 0, 0, 26, 27, 5, 47, 0, 0,
		27, 28, 5, 42, 0, 0, 28, 32, 1, 0, 0, 0, 29, 31, 9, 0, 0, 0, 30, 29, 1,
		0, 0, 0, 31, 34, 1, 0, 0, 0, 32, 33, 1, 0, 0, 0, 32, 30, 1, 0, 0, 0, 33,
		38, 1, 0, 0, 0, 34, 32, 1, 0, 0, 0, 35, 36, 5, 42, 0, 0, 36, 39, 5, 47,
		0, 0, 37, 39, 5, 0, 0, 1, 38, 35, 1, 0, 0, 0, 38, 37, 1, 0, 0, 0, 39, 41,
		1, 0, 0, 0, 40, 17, 1, 0, 0, 0, 40, 26, 1, 0, 0, 0, 41, 42, 1, 0, 0, 0,
		42, 43, 6, 0, 0, 0, 43, 2, 1, 0, 0, 0, 44, 46, 7, 1, 0, 0, 45, 44, 1, 0,
		0, 0, 46, 47, 1, 0, 0, 0, 47, 45, 1, 0, 0, 0, 47, 48, 1, 0, 0, 0, 48, 49,
		1, 0, 0, 0, 49, 50, 6, 1, 0, 0, 50, 4, 1, 0, 0, 0, 51, 52, 5, 34, 0, 0,
		52, 53, 5, 34, 0, 0, 53, 54, 5, 34, 0, 0, 54, 59, 1, 0, 0, 0, 55, 58, 3,
		15, 7, 0, 56, 58, 8, 2, 0, 0, 57, 55, 1, 0, 0, 0, 57, 56, 1, 0, 0, 0, 58,
		61, 1, 0, 0, 0, 59, 60, 1, 0, 0, 0, 59, 57, 1, 0, 0, 0, 60, 66, 1, 0, 0,
		0, 61, 59, 1, 0, 0, 0, 62, 63, 5, 34, 0, 0, 63, 64, 5, 34, 0, 0, 64, 67,
		5, 34, 0, 0, 65, 67, 5, 0, 0, 1, 66, 62, 1, 0, 0, 0, 66, 65, 1, 0, 0, 0,
		67, 91, 1, 0, 0, 0, 68, 73, 5, 34, 0, 0, 69, 72, 3, 15, 7, 0, 70, 72, 8,
		3, 0, 0, 71, 69, 1, 0, 0, 0, 71, 70, 1, 0, 0, 0, 72, 75, 1, 0, 0, 0, 73,
		71, 1, 0, 0, 0, 73, 74, 1, 0, 0, 0, 74, 77, 1, 0, 0, 0, 75, 73, 1, 0, 0,
		0, 76, 78, 5, 34, 0, 0, 77, 76, 1, 0, 0, 0, 77, 78, 1, 0, 0, 0, 78, 91,
		1, 0, 0, 0, 79, 84, 5, 39, 0, 0, 80, 83, 3, 15, 7, 0, 81, 83, 8, 4, 0,
		0, 82, 80, 1, 0, 0, 0, 82, 81, 1, 0, 0, 0, 83, 86, 1, 0, 0, 0, 84, 82,
		1, 0, 0, 0, 84, 85, 1, 0, 0, 0, 85, 88, 1, 0, 0, 0, 86, 84, 1, 0, 0, 0,
		87, 89, 5, 39, 0, 0, 88, 87, 1, 0, 0, 0, 88, 89, 1, 0, 0, 0, 89, 91, 1,
		0, 0, 0, 90, 51, 1, 0, 0, 0, 90, 68, 1, 0, 0, 0, 90, 79, 1, 0, 0, 0, 91,
		6, 1, 0, 0, 0, 92, 93, 5, 48, 0, 0, 93, 99, 7, 5, 0, 0, 94, 95, 7, 6, 0,
		0, 95, 98, 7, 7, 0, 0, 96, 98, 7, 8, 0, 0, 97, 94, 1, 0, 0, 0, 97, 96,
		1, 0, 0, 0, 98, 101, 1, 0, 0, 0, 99, 97, 1, 0, 0, 0, 99, 100, 1, 0, 0,
		0, 100, 115, 1, 0, 0, 0, 101, 99, 1, 0, 0, 0, 102, 104, 5, 46, 0, 0, 103,
		102, 1, 0, 0, 0, 103, 104, 1, 0, 0, 0, 104, 105, 1, 0, 0, 0, 105, 111,
		7, 9, 0, 0, 106, 107, 7, 10, 0, 0, 107, 110, 7, 7, 0, 0, 108, 110, 7, 11,
		0, 0, 109, 106, 1, 0, 0, 0, 109, 108, 1, 0, 0, 0, 110, 113, 1, 0, 0, 0,
		111, 109, 1, 0, 0, 0, 111, 112, 1, 0, 0, 0, 112, 115, 1, 0, 0, 0, 113,
		111, 1, 0, 0, 0, 114, 92, 1, 0, 0, 0, 114, 103, 1, 0, 0, 0, 115, 8, 1,
		0, 0, 0, 116, 121, 3, 13, 6, 0, 117, 120, 3, 13, 6, 0, 118, 120, 7, 9,
		0, 0, 119, 117, 1, 0, 0, 0, 119, 118, 1, 0, 0, 0, 120, 123, 1, 0, 0, 0,
		121, 119, 1, 0, 0, 0, 121, 122, 1, 0, 0, 0, 122, 10, 1, 0, 0, 0, 123, 121,
		1, 0, 0, 0, 124, 125, 5, 46, 0, 0, 125, 126, 5, 46, 0, 0, 126, 154, 5,
		46, 0, 0, 127, 128, 5, 58, 0, 0, 128, 154, 5, 58, 0, 0, 129, 130, 5, 45,
		0, 0, 130, 154, 5, 62, 0, 0, 131, 132, 5, 43, 0, 0, 132, 154, 5, 43, 0,
		0, 133, 134, 5, 45, 0, 0, 134, 154, 5, 45, 0, 0, 135, 136, 5, 38, 0, 0,
		136, 154, 5, 38, 0, 0, 137, 138, 5, 124, 0, 0, 138, 154, 5, 124, 0, 0,
		139, 140, 5, 60, 0, 0, 140, 148, 5, 60, 0, 0, 141, 142, 5, 62, 0, 0, 142,
		148, 5, 62, 0, 0, 143, 144, 5, 62, 0, 0, 144, 145, 5, 62, 0, 0, 145, 148,
		5, 62, 0, 0, 146, 148, 7, 12, 0, 0, 147, 139, 1, 0, 0, 0, 147, 141, 1,
		0, 0, 0, 147, 143, 1, 0, 0, 0, 147, 146, 1, 0, 0, 0, 148, 150, 1, 0, 0,
		0, 149, 151, 5, 61, 0, 0, 150, 149, 1, 0, 0, 0, 150, 151, 1, 0, 0, 0, 151,
		154, 1, 0, 0, 0, 152, 154, 9, 0, 0, 0, 153, 124, 1, 0, 0, 0, 153, 127,
		1, 0, 0, 0, 153, 129, 1, 0, 0, 0, 153, 131, 1, 0, 0, 0, 153, 133, 1, 0,
		0, 0, 153, 135, 1, 0, 0, 0, 153, 137, 1, 0, 0, 0, 153, 147, 1, 0, 0, 0,
		153, 152, 1, 0, 0, 0, 154, 12, 1, 0, 0, 0, 155, 156, 7, 13, 0, 0, 156,
		14, 1, 0, 0, 0, 157, 160, 5, 92, 0, 0, 158, 161, 9, 0, 0, 0, 159, 161,
		5, 0, 0, 1, 160, 158, 1, 0, 0, 0, 160, 159, 1, 0, 0, 0, 161, 16, 1, 0,
		0, 0, 28, 0, 23, 32, 38, 40, 47, 57, 59, 66, 71, 73, 77, 82, 84, 88, 90,
		97, 99, 103, 109, 111, 114, 119, 121, 147, 150, 153, 160, 1, 6, 0, 0,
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

// JavaLexerInit initializes any static state used to implement JavaLexer. By default the
// static state used to implement the lexer is lazily initialized during the first call to
// NewJavaLexer(). You can call this function if you wish to initialize the static state ahead
// of time.
func JavaLexerInit() {
	staticData := &JavaLexerLexerStaticData
	staticData.once.Do(javalexerLexerInit)
}

// NewJavaLexer produces a new lexer instance for the optional input antlr.CharStream.
func NewJavaLexer(input antlr.CharStream) *JavaLexer {
	JavaLexerInit()
	l := new(JavaLexer)
	l.BaseLexer = antlr.NewBaseLexer(input)
	staticData := &JavaLexerLexerStaticData
	l.Interpreter = antlr.NewLexerATNSimulator(l, staticData.atn, staticData.decisionToDFA, staticData.PredictionContextCache)
	l.channelNames = staticData.ChannelNames
	l.modeNames = staticData.ModeNames
	l.RuleNames = staticData.RuleNames
	l.LiteralNames = staticData.LiteralNames
	l.SymbolicNames = staticData.SymbolicNames
	l.GrammarFileName = "JavaLexer.g4"
	// TODO: l.EOF = antlr.TokenEOF

	return l
}

// JavaLexer tokens.
const (
	JavaLexerComment  = 1
	JavaLexerSpace    = 2
	JavaLexerString_  = 3
	JavaLexerNumber   = 4
	JavaLexerWord     = 5
	JavaLexerOperator = 6
)
