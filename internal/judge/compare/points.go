package compare

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A ruling is a checker's word on one output.
type ruling struct {
	rejected bool
	message  string
	// An output that is not rejected may have points, on a scale that only the checker knows.
	hasPoints bool
	points    float64
}

// check accepts only full marks. Points are full if the answer itself gets no more,
// and they are at least 1, since fewer are a fraction of the test's worth.
func (c Comparer) check(ctx context.Context, input, got, want []byte) (string, error) {
	r, err := c.ask(ctx, input, got, want)
	switch {
	case err != nil || !r.rejected && !r.hasPoints:
		return "", err
	case r.rejected || r.points < 1:
		return r.message, nil
	}
	best, err := c.ask(ctx, input, want, want)
	switch {
	case err != nil:
		return "", err
	case !best.hasPoints:
		return r.message, nil
	case r.points < best.points:
		return fmt.Sprintf("%s, where the answer gets %g", r.message, best.points), nil
	}
	return "", nil
}

// testlibPoints reads what quitp and _pc print. Their exit statuses tell nothing
// alone: that of _pc(k) is k, which may be 0.
func testlibPoints(status int, stderr []byte) (r ruling, found bool) {
	const pointsStatus = 7
	for line := range strings.Lines(string(stderr)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "partially correct (") && status >= 0 {
			return ruling{rejected: true, message: line}, true
		}
		if rest, isPoints := strings.CutPrefix(line, "points "); isPoints && status == pointsStatus {
			number, _, _ := strings.Cut(rest, " ")
			points, ok := parsePoints(number) // quitpi gives a word, which counts as none
			return ruling{rejected: !ok, message: line, hasPoints: ok, points: points}, true
		}
	}
	return ruling{}, false
}

func parsePoints(text string) (float64, bool) {
	points, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return points, err == nil && !math.IsNaN(points)
}
