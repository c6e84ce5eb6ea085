package fault

// The codes that callers see. Programs branch on them, so a released code keeps its spelling.
//
// `make docs` writes docs/errors.md and browser/codes.go from this block. A comment's first sentence says what the
// code means, and the rest says what to do.
const (
	// Ambiguous means that a target of a replay has several matches, so none was used. Make the target in the
	// recording more exact; see [replay](replay.md).
	Ambiguous = "ambiguous"
	// BatchStopped means that a step of a `batch` failed, and the later steps did not run. Read `steps`, then call
	// `batch` with `token` as `resume` to go on.
	BatchStopped = "batch_stopped"
	// BrowserCrashed means that the browser has exited, and its pages and refs are lost. Call `navigate`, which starts
	// a new one.
	BrowserCrashed = "browser_crashed"
	// Busy means that too many calls are running, or another call has held the page for too long. Wait for the other
	// calls or cancel them.
	Busy = "busy"
	// Cancelled means that the client cancelled the call. Check the outcome before you send it again.
	Cancelled = "cancelled"
	// Challenge means that an address of `read_pages` shows a bot check in place of its page. Open it with `navigate`;
	// see [challenges](challenges.md).
	Challenge = "challenge"
	// ChallengeFrame means that the frame belongs to a bot check, which no page tool reads or works. Use
	// `find_challenge`.
	ChallengeFrame = "challenge_frame"
	// ConfirmationUnavailable means that `--confirm` covers the call, and the client can't ask the user. Leave the step
	// to the user.
	ConfirmationUnavailable = "confirmation_unavailable"
	// Covered means that another element would get the click. Close or answer the one that the message names.
	Covered = "covered"
	// DecisionNeeded means that the failed step of a resumed `batch` may have taken effect. Look at the page, then
	// resume with `failedStep` set to `retry` or `skip`.
	DecisionNeeded = "decision_needed"
	// Declined means that the user did not approve the call. Do not try another way to the same end.
	Declined = "declined"
	// DialogOpen means that an alert, confirm, prompt or beforeunload dialog blocks the page. Answer it with
	// `handle_dialog`.
	DialogOpen = "dialog_open"
	// Disabled means that the control or option is disabled. Complete what the page asks for first, or choose another.
	Disabled = "disabled"
	// DownloadFailed means that the browser build could not be fetched, or a file could not be saved. For a build, run
	// `doctor`; for a file, check `--max-download-mb`.
	DownloadFailed = "download_failed"
	// ElicitationUnavailable means that the client can't show the question of `ask_user`. Ask in the conversation.
	ElicitationUnavailable = "elicitation_unavailable"
	// Failed means that something went wrong that has no code of its own. Read the message, and check the outcome
	// before you retry.
	Failed = "failed"
	// FieldsFailed means that `fill_form` could not fill every field. `fields` has each field's own code; send only the
	// failed ones again.
	FieldsFailed = "fields_failed"
	// HostBlocked means that the host is not on the allowlist. Ask the user to add it with `--allowed-host`.
	HostBlocked = "host_blocked"
	// HTTPError means that the site answered with an error status where a file or a page was needed. Check the address,
	// or sign in first.
	HTTPError = "http_error"
	// InputBlocked means that the input did not reach the page, as when a prompt of the browser's own covers it.
	// Repeat the call if the message says so, or else load the address with `open_page`.
	InputBlocked = "input_blocked"
	// InvalidArgument means that an argument is missing, is out of range or does not suit the element. Correct the one
	// that the message names.
	InvalidArgument = "invalid_argument"
	// InvalidSelector means that the selector can't be parsed, or uses syntax that is not supported. Correct it, or use
	// a ref.
	InvalidSelector = "invalid_selector"
	// InvalidURL means that the address is malformed, or has a scheme that is not allowed. Give an http or https URL.
	InvalidURL = "invalid_url"
	// LaunchFailed means that the browser did not start, or none answers at `--attach`.
	// Run `doctor`, which names the cause.
	LaunchFailed = "launch_failed"
	// Limit means that the call would pass a limit, such as that on open pages or on a size. The message states the
	// limit; ask for less.
	Limit = "limit"
	// Missed means that the element moved or was redrawn between the press and the release, so it got no click, or a
	// drag took hold of text or could not reach its place. Read `changes`, then try again as the message says.
	Missed = "missed"
	// ModeRefused means that `--mode` does not allow the tool or this use of it. Leave the step to the user; see
	// [policy](policy.md).
	ModeRefused = "mode_refused"
	// NavigationFailed means that the page did not load, as when a name does not resolve or a certificate is not
	// trusted. Check the address.
	NavigationFailed = "navigation_failed"
	// NavigationPending means that the page is waiting for the answer to a navigation. Use `wait_for`, or go to another
	// address.
	NavigationPending = "navigation_pending"
	// NoAnswer means that the user did not answer a question. Ask in the conversation.
	NoAnswer = "no_answer"
	// NoChooser means that no file chooser is open that the server can answer. Give the file input itself, or the
	// button that opens a chooser.
	NoChooser = "no_chooser"
	// NoDialog means that there is no dialog to answer. Go on with the next step.
	NoDialog = "no_dialog"
	// NoSuchFrame means that the page has no frame with that id or URL. `list_frames` shows its frames.
	NoSuchFrame = "no_such_frame"
	// NoSuchPage means that no page is open, or none has that id. `list_pages` shows the open ones, and `navigate`
	// opens one.
	NoSuchPage = "no_such_page"
	// NoSuchSession means that no session has that name, or it was a throwaway one and has ended. `list_sessions`
	// shows the sessions.
	NoSuchSession = "no_such_session"
	// NotAPage means that an address of `read_pages` gives a file or an empty answer. The message has the path if a
	// file was saved.
	NotAPage = "not_a_page"
	// NotFocused means that the field does not keep the keyboard focus. Take a snapshot to see what has it.
	NotFocused = "not_focused"
	// NotFound means that the selector matches nothing, or the request or download is not known. Take a snapshot or
	// list them again.
	NotFound = "not_found"
	// NotReady means that the browser is still being downloaded or started, which goes on in the background. Call
	// again; `get_status` shows the progress.
	NotReady = "not_ready"
	// NotStable means that the element keeps moving. Wait for the page to come to rest, or use `click_at`.
	NotStable = "not_stable"
	// NotVisible means that the element is hidden, or can't be scrolled into view. Open what holds it, or choose
	// another element.
	NotVisible = "not_visible"
	// OptionNotFound means that the list has no such option. Choose one of those that the message offers.
	OptionNotFound = "option_not_found"
	// PageChanged means that the page navigated during the call. Take a snapshot and try again.
	PageChanged = "page_changed"
	// PageClosed means that the page has closed. `list_pages` shows the open ones.
	PageClosed = "page_closed"
	// PageCrashed means that the page has crashed, and its content and refs are lost. Call `navigate` or `reload`.
	PageCrashed = "page_crashed"
	// PageUnresponsive means that the page does not answer, as when a script is in an endless loop. `navigate`,
	// `reload` or `close_page` ends it.
	PageUnresponsive = "page_unresponsive"
	// Paused means that a person has paused the agent or taken over the browser in the live view, or is typing or
	// clicking in the page's window, so the call was not run. Reading still works. Send the call again later.
	Paused = "paused"
	// ProfileConflict means that the profile was made with another identity than the flags ask for. Use its own
	// settings or another profile; see [profiles](profiles.md).
	ProfileConflict = "profile_conflict"
	// ProfileInUse means that another process has the profile open. Stop that process, or use another profile.
	ProfileInUse = "profile_in_use"
	// ProfileUnusable means that the profile's folder or one of its files can't be read or written. Repair what the
	// message names.
	ProfileUnusable = "profile_unusable"
	// ProxyFailed means that the proxy can't be reached, or refuses the credentials. Check `--proxy`; see
	// [proxies](proxy.md).
	ProxyFailed = "proxy_failed"
	// ReadOnly means that the field is read-only. Use the control that sets it, or `select_option` if it is a combobox.
	ReadOnly = "read_only"
	// ScriptError means that the script of `evaluate` threw. The message has the exception; correct the script.
	ScriptError = "script_error"
	// ScriptInterrupted means that the script of `evaluate` gave no result, most likely because the page navigated.
	// Look at the page before you run it again.
	ScriptInterrupted = "script_interrupted"
	// SecretRefused means that the secret is not meant for this host, or was sent to a dialog. Check that this is the
	// right site.
	SecretRefused = "secret_refused"
	// ShuttingDown means that the server is stopping. Start it again.
	ShuttingDown = "shutting_down"
	// Skipped means that `fill_form` stopped before it reached this field. Send the field again.
	Skipped = "skipped"
	// StaleCursor means that the cursor has expired, or the page has changed since it was given. Read again without it.
	StaleCursor = "stale_cursor"
	// StaleRef means that the ref was retired, or its element has left the page or shows something else. Take a new
	// snapshot, or use the fresh ref in the message.
	StaleRef = "stale_ref"
	// Timeout means that the call ran out of time. Look at the page before you retry, since the work may have been
	// done.
	Timeout = "timeout"
	// TooLarge means that the page has too much markup to read whole. Read a part of it with a selector.
	TooLarge = "too_large"
	// ToolDisabled means that the tool is switched off. The user can start the server with the flag that the message
	// names.
	ToolDisabled = "tool_disabled"
	// UnknownRef means that the ref was never given out, or belongs to another page or session. Take a snapshot, or
	// name that page or session.
	UnknownRef = "unknown_ref"
	// UnknownSecret means that `--secrets` has no secret of that name. Use one of the names in the message.
	UnknownSecret = "unknown_secret"
	// UnknownTool means that the server offers no tool of that name. `tools/list` shows the tools.
	UnknownTool = "unknown_tool"
	// UnreadablePDF means that the PDF's text can't be read. Open the saved file with a PDF tool.
	UnreadablePDF = "unreadable_pdf"
	// Unsupported means that this browser or setup lacks what the call needs, such as the native agent for
	// `run_task`. Use other tools, or set up what the message names.
	Unsupported = "unsupported"
	// UploadRefused means that a file is outside the upload folders, or can't be sent. Give a file inside a folder of
	// `--upload-dir`.
	UploadRefused = "upload_refused"
	// ValueMismatch means that the control does not hold what was entered, because the page limited, changed or undid
	// it. Look at what it holds, and adjust the value.
	ValueMismatch = "value_mismatch"
	// WrongElement means that the tool does not work on this kind of element. Use the tool or the element that the
	// message names.
	WrongElement = "wrong_element"
)

// The codes that stay inside the browser package.
const (
	// Reused means that the page has reused an element for something else. The caller gets StaleRef.
	Reused = "reused"
	// Unmet means that a polled condition does not hold yet.
	Unmet = "unmet"
)
