package liveview

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/session"
)

const maxCards = 50

// Question is what a card asks.
type Question struct {
	// Tool is the one whose call asks, and Subject identifies the very call. An answer counts only for that.
	Tool, Subject string
	Message       string
	// IsApproval asks to allow or deny. Otherwise the person picks one of Choices or, with none, may write an answer.
	IsApproval bool
	Choices    []string
}

// Answer is a person's answer to a card.
type Answer struct {
	Accepted bool
	Text     string
}

// Card is a question on the page. A call that has one must end with Withdraw or LeaveOpen.
type Card struct {
	id       string
	view     *View
	session  *session.Session
	question Question
	// answered is closed once answer is set.
	answered chan struct{}
	answer   Answer

	// The View's mu guards these. expiry is set while no call waits for the card.
	isAnswered bool
	expiry     time.Time
}

// Ask shows a card. If an earlier call has left the same one open, it returns that, with any answer given since.
func (v *View) Ask(s *session.Session, q Question) (card *Card, err error) {
	v.update(func() {
		v.dropExpiredLocked()
		at := slices.IndexFunc(v.cards, func(c *Card) bool {
			return c.session == s && c.question.Subject == q.Subject && !c.expiry.IsZero()
		})
		switch {
		case at >= 0:
			card = v.cards[at]
			card.expiry = time.Time{}
		case len(v.cards) >= maxCards:
			err = browser.Errorf(browser.CodeLimit,
				"%d questions are open, which is the limit. Wait for the user to answer some", maxCards)
		default:
			card = &Card{id: rand.Text(), view: v, session: s, question: q, answered: make(chan struct{})}
			v.cards = append(v.cards, card)
		}
	})
	if err == nil && !v.HasViewer() {
		slog.Warn("A question waits in the live view, and nobody has that open.", "tool", q.Tool)
	}
	return card, err
}

func (v *View) dropExpiredLocked() {
	v.cards = slices.DeleteFunc(v.cards, func(c *Card) bool { return !c.expiry.IsZero() && time.Now().After(c.expiry) })
}

// Answered is closed once Answer can be called.
func (c *Card) Answered() <-chan struct{} { return c.answered }

// Answer returns what the person answered.
func (c *Card) Answer() Answer { return c.answer }

// Withdraw takes the card off the page, and its answer with it.
func (c *Card) Withdraw() {
	v := c.view
	v.update(func() {
		v.cards = slices.DeleteFunc(v.cards, func(other *Card) bool { return other == c })
	})
}

// LeaveOpen keeps the card, and its answer, for a repeat of the call.
func (c *Card) LeaveOpen() {
	c.view.update(func() { c.expiry = time.Now().Add(session.AnswerTimeout) })
}

// findCardLocked returns a card that awaits its answer, or nil.
func (v *View) findCardLocked(id string) *Card {
	v.dropExpiredLocked()
	at := slices.IndexFunc(v.cards, func(c *Card) bool { return c.id == id && !c.isAnswered })
	if at < 0 {
		return nil
	}
	return v.cards[at]
}

// answerCard takes a viewer's answer. choice is an index, since the page has the choices only masked.
func (v *View) answerCard(from *viewer, id string, answer Answer, choice int) {
	var card *Card
	v.update(func() { card = v.findCardLocked(id) })
	if card == nil {
		return
	}
	if choices := card.question.Choices; choices != nil && answer.Accepted {
		if choice < 0 || choice >= len(choices) {
			return
		}
		answer.Text = choices[choice]
	}
	if !card.question.IsApproval && v.controlOf(from, card.session) != nil {
		// Whoever took over in order to answer has finished, and the result should say where they left the page.
		v.handBack(card.session)
	}
	var unheard bool
	v.update(func() {
		if card.isAnswered {
			return
		}
		card.isAnswered = true
		card.answer = answer
		close(card.answered)
		unheard = !card.expiry.IsZero()
	})
	if unheard {
		card.session.Notify(fmt.Sprintf(
			"The user has answered the open question about %s. Send the same call again.", card.question.Tool))
	}
}
