package rules

import (
	"strings"
	"sync"
)

// wordSet returns a test for membership in a list of words.
func wordSet(list string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
	return func(word string) bool { return set()[word] }
}

var (
	isFunctionWord = wordSet(`an the and or not no if is are be as at by do in it of on so to up we he me my us go th st nd rd
		for from with that this these those each every all any has have can may will then than where which when
		there its one two line lines input integer integers number numbers string contains given following next first inclusive`)
	// followsName holds words that can follow the variable a, but not the article.
	followsName = wordSet(`and or is are of in with which that where to from on by as at has have does will must can may such followed
		consist contain denote represent describe equal mean indicate separated each lines integers numbers characters respectively
		not th be given satisfy only itself`)
	isUnit         = wordSet(`id ID mm cm km kg ml ms`)
	isFunctionName = wordSet(`min max gcd abs floor ceil`)
)

// synonyms maps each word, or pair of words, to the one that phrases are written with.
var synonyms = sync.OnceValue(func() map[string]string {
	words := map[string]string{}
	for canonical, list := range map[string]string{
		"contain":     "contains,containing,contained,includes,include,including",
		"consist":     "consists,consisting,composed,comprised,comprising,comprises,made up",
		"not":         "doesn't,can not,don't,won't,isn't,aren't,can't,cannot,does not,do not,will not,must not,should not,never",
		"exceed":      "exceeds,exceeding,exceeded",
		"follow":      "follows",
		"denote":      "denotes,denoting",
		"represent":   "represents,representing",
		"describe":    "describes,describing",
		"indicate":    "indicates,indicating,specifying,specifies",
		"mean":        "means,meaning",
		"satisfy":     "satisfies,satisfying,satisfied",
		"equal":       "equals",
		"form":        "forms",
		"begin":       "begins,starts,start,starting,beginning",
		"case":        "test case,testcase,dataset,data set,scenario",
		"cases":       "test cases,testcases,datasets,data sets,scenarios",
		"lowercase":   "lower case,small",
		"uppercase":   "upper case,capital",
		"distinct":    "different,unique",
		"character":   "symbol,char",
		"characters":  "symbols,chars",
		"integer":     "integer number,integer value,whole number,int",
		"integers":    "integer numbers,integer values,whole numbers,ints",
		"real":        "floating point,float",
		"nonnegative": "non negative",
		"nonempty":    "non empty",
		"nonzero":     "non zero",
		"positive":    "natural",
		"loops":       "self loops,selfloops,self loop,loop",
		"ascending":   "increasing",
		"descending":  "decreasing",
		"greater":     "larger,bigger,more,longer",
		"less":        "smaller,fewer,shorter",
		"next":        "following,subsequent,remaining",
		"inclusive":   "inclusively",
		"guaranteed":  "guarantee,guarantees,assume,assured",
		"sum":         "summation",
		"zeros":       "zeroes",
		"first":       "1 st",
		"second":      "2 nd",
		"third":       "3 rd",
	} {
		for word := range strings.SplitSeq(list, ",") {
			words[word] = canonical
		}
	}
	return words
})

func canonical(word string) string {
	word = strings.ToLower(word)
	if c, ok := synonyms()[word]; ok {
		return c
	}
	return word
}
