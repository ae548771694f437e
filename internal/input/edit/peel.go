package edit

// Some things cannot be cut out just anywhere: contracting an edge raises a degree, and a group may be valid only as a
// whole. So those that can go together are first moved into the gap.

// peel renumbers a graph so that the gap holds the vertices that a search in breadth reaches last. The others are then
// connected without them. The search starts just before the gap, so that each gap leaves another part.
func (d *Draft) peel(seq Sequence, cut gap) {
	length := d.Length(seq.Part)
	l, _ := d.of(seq.v).labelOf(d.of(seq.v).graph.u)
	neighbours := map[int64][]int64{}
	for e := range d.edges(seq) {
		u, v := e.u-l.offset, e.v-l.offset
		neighbours[u], neighbours[v] = append(neighbours[u], v), append(neighbours[v], u)
	}
	kept := map[int64]bool{}
	for queue := []int64{max(cut.first-1, 1)}; len(queue) > 0 && int64(len(kept)) < length-cut.count; queue = queue[1:] {
		if v := queue[0]; !kept[v] {
			kept[v], queue = true, append(queue, neighbours[v]...)
		}
	}
	d.moveIntoGap(seq, cut, func(v int64) bool { return !kept[v] })
}

// gather fills the gap with whole groups, as far as their sizes allow, starting with those that reach into it.
func (d *Draft) gather(seq Sequence, cut gap) {
	keys := collect(d.Column(seq.frame, d.of(seq.v).key), d.Text)
	if int64(len(keys)) != d.Length(seq.Part) {
		return
	}
	sizes, goes, left := map[string]int64{}, map[string]bool{}, cut.count
	for _, key := range keys {
		sizes[key]++
	}
	for k := range keys {
		if key := keys[(int(cut.first-1)+k)%len(keys)]; !goes[key] && sizes[key] <= left {
			goes[key], left = true, left-sizes[key]
		}
	}
	d.moveIntoGap(seq, cut, func(row int64) bool { return goes[keys[row-1]] })
}

// moveIntoGap swaps what is to go, counting from 1, with what is in the gap and is to stay.
func (d *Draft) moveIntoGap(seq Sequence, cut gap, goes func(int64) bool) {
	swaps, stays := map[int64]int64{}, cut.first
	for v := range d.Length(seq.Part) {
		if v++; cut.has(v) || !goes(v) {
			continue
		}
		for cut.has(stays) && goes(stays) {
			stays++
		}
		if cut.has(stays) {
			swaps[v], swaps[stays], stays = stays, v, stays+1
		}
	}
	d.swapThings(seq, swaps)
}
