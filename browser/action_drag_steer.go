package browser

import (
	"context"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/internal/fault"
)

// coverWait is how long something that covers the destination in mid-drag gets to go away.
const coverWait = 500 * time.Millisecond

// carry takes the held pointer to where a release is right.
func (d *drag) carry(ctx context.Context) error {
	if d.hasGoal() && !d.staysWithin() {
		return d.carryToGoal(ctx)
	}
	// The source may follow the pointer, so a point of it is worked out only once.
	if d.staysWithin() {
		var err error
		d.report.To, err = d.aimAtGoal(ctx)
		if err != nil {
			return err
		}
	}
	if err := d.pointer.travel(ctx, d.report.To, d.Straight); err != nil {
		return err
	}
	return d.checkKind(ctx)
}

func (d *drag) carryToGoal(ctx context.Context) error {
	if !d.Straight {
		// The drag has to begin before anything scrolls, and its beginning may move the goal.
		at := d.pointer.at
		lift := []Point{{X: at.X + 2, Y: at.Y + 1}, {X: at.X + 6, Y: at.Y + 2}, {X: at.X + 12, Y: at.Y + 3}}
		if err := d.pointer.move(ctx, lift...); err != nil {
			return err
		}
		if err := d.checkKind(ctx); err != nil {
			return err
		}
	}
	if err := d.steer(ctx, &d.goal, "steerDrag"); err != nil {
		return err
	}
	return d.checkKind(ctx)
}

// checkKind refuses a drag of selected text, and catches up with an HTML5 drag.
func (d *drag) checkKind(ctx context.Context) error {
	var native bool
	if err := d.source.doc.run(ctx, &native, "checkDragKind"); err != nil || !native {
		return err
	}
	return d.pointer.awaitNative(ctx)
}

// steer moves as an entry point of e's document directs, until that is content. The script bounds the rounds.
func (d *drag) steer(ctx context.Context, e *element, guide string) error {
	for round := 0; ; round++ {
		var path []Point
		followed := round > 0
		err := retry(ctx, coverWait, notReady, func() (err error) {
			path, err = d.nextPath(ctx, e, guide, round, followed)
			followed = false
			return err
		})
		if err != nil || len(path) == 0 {
			return err
		}
		if round == 0 {
			err = d.pointer.travel(ctx, path[0], d.Straight)
		} else {
			err = d.pointer.move(ctx, path...)
		}
		if err == nil && round > 0 {
			err = d.pointer.linger(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// nextPath asks for the next moves, as points of the page's viewport.
func (d *drag) nextPath(ctx context.Context, e *element, guide string, args ...any) ([]Point, error) {
	var path []Point
	err := e.doc.run(ctx, &path, guide, args...)
	if fault.HasCode(err, fault.StaleRef) && d.findGoalAgain(ctx) {
		err = e.doc.run(ctx, &path, guide, args...)
	}
	for i := 0; err == nil && i < len(path); i++ {
		path[i], err = d.onPage(ctx, *e, path[i])
	}
	return path, err
}

// findGoalAgain says whether the destination's selector finds a goal that the page has drawn anew during the drag.
func (d *drag) findGoalAgain(ctx context.Context) bool {
	fresh, err := d.action.page.locate(ctx, d.Destination, 0)
	if err != nil || fresh.doc != d.goal.doc {
		return false
	}
	d.goal = fresh
	return fresh.run(ctx, nil, "noteDragGoal", d.TargetPosition) == nil
}

// giveUp takes the source back before it lets go, since most pages know no other way to call off a drag.
func (d *drag) giveUp(ctx context.Context, cause error) error {
	// A cancelled drag goes back too, or the source would be dropped wherever it is.
	ctx = context.WithoutCancel(ctx)
	err := d.steer(ctx, &d.source, "steerDragBack")
	if err == nil {
		err = d.source.doc.run(ctx, nil, "noteDragRelease", true)
	}
	d.pointer.cancel(ctx)
	failure := fault.From(cause, Partial)
	if err != nil {
		return failure.Extend(". The drag could not be taken back, so it may have been dropped on its way")
	}
	seen, err := d.endWatch(ctx)
	if err == nil && seen.Movement != "" {
		return failure.Extend(". The drag was called off, but %s", seen.Movement)
	}
	return failure.Extend(". The drag was called off, and let go where it began")
}
