package main

import (
	"crypto/rand"
	_ "embed"
	"html/template"
	"net/http"
)

const user = "ada"

//go:embed site.html
var page string

// newShop returns a site that shows its orders only after a sign-in with the password.
func newShop(password string) (http.Handler, error) {
	view, err := template.New("").Parse(page)
	session := rand.Text()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("user") == user && r.PostFormValue("password") == password {
			http.SetCookie(w, &http.Cookie{Name: "session", Value: session, HttpOnly: true})
			http.Redirect(w, r, "/orders", http.StatusSeeOther)
			return
		}
		shown := map[string]any{"Refused": r.Method == http.MethodPost}
		if cookie, err := r.Cookie("session"); err == nil && cookie.Value == session {
			shown["User"] = user
		}
		_ = view.Execute(w, shown)
	}), err
}
