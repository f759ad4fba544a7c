#include "cli/prompt.h"

#include "cli/print.h"

#include <fcntl.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;
static GMainContext *context_to_wake;

static void on_interrupt(G_GNUC_UNUSED int number)
{
    interrupted = true;
    g_main_context_wakeup(context_to_wake); /* only a write to a pipe */
}

void interrupt_catch(void)
{
    context_to_wake = g_main_context_default();
    /* Without SA_RESTART, so that a prompt's read ends. */
    struct sigaction action = {.sa_handler = on_interrupt};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupt_came(void)
{
    return interrupted;
}

/* Standard input may be carrying the spec. -1 where nobody is looking. */
static int open_terminal(void)
{
    if (isatty(STDIN_FILENO))
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    return isatty(STDERR_FILENO) ? open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1;
}

bool prompt_is_possible(void)
{
    int fd = open_terminal();
    return fd >= 0 && close(fd) == 0;
}

static char *read_line(int fd)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (char c; !interrupted && read(fd, &c, 1) == 1; g_string_append_c(line, c))
        if (c == '\n')
            return g_string_free(g_steal_pointer(&line), FALSE);
    return NULL;
}

static char *ask(const char *question, bool echo)
{
    int fd = open_terminal();
    if (fd < 0)
        return NULL;
    struct termios before;
    bool hides = !echo && tcgetattr(fd, &before) == 0;
    if (hides) {
        struct termios quiet = before;
        quiet.c_lflag &= ~(tcflag_t)ECHO;
        interrupt_catch();
        tcsetattr(fd, TCSANOW, &quiet);
    }
    print_span(stderr, INK_BOLD, question);
    fflush(stderr);
    char *answer = read_line(fd);
    if (hides)
        tcsetattr(fd, TCSANOW, &before);
    if (hides || !answer)
        fputc('\n', stderr);
    close(fd);
    return answer;
}

char *prompt_line(const char *question)
{
    char *answer = ask(question, true);
    return answer ? g_strstrip(answer) : NULL;
}

char *prompt_secret(const char *question)
{
    return ask(question, false);
}
