/* How long a message stays, and how long a guesser waits. */
#include "base/clock.h"
#include "daemon/messages.h"
#include "remote/rate_limit.h"
#include "unit.h"

static bool is_there_at(struct messages *messages, bool is_lit, int second) {
    messages_update(messages, is_lit, second * NS_PER_S);
    return messages->all[0].text[0];
}

TEST(a_messages_time_counts_from_when_the_screen_is_lit) {
    struct messages messages = {0};
    struct error err;
    assert_true(messages_add(&messages, "address 60 Here", MESSAGE_NEWS, NS_PER_S, &err));
    assert_true(is_there_at(&messages, false, 100));
    assert_true(is_there_at(&messages, true, 101));
    assert_true(messages_wake_ns(&messages) == 161 * NS_PER_S);
    assert_true(is_there_at(&messages, true, 160));
    assert_false(is_there_at(&messages, true, 161));
    assert_true(messages_wake_ns(&messages) == NEVER_NS);

    assert_true(messages_add(&messages, "stick 30 Last night", MESSAGE_NEWS, NS_PER_S, &err));
    assert_false(is_there_at(&messages, true, 8 * 3600));
}

/* Tries ten times a second. Returns how many guesses were let through. */
static int guess_for_an_hour(struct rate_limit *limit, int address_count) {
    int count = 0;
    for (int64_t tenth = 0; tenth < 36000; tenth++) {
        char address[16];
        text_format(address, sizeof address, "%d", (int)(tenth % address_count));
        if (rate_limit_wait_s(limit, address, tenth * 100 * NS_PER_MS) == 0) {
            rate_limit_record(limit, address, false, tenth * 100 * NS_PER_MS);
            count++;
        }
    }
    return count;
}

TEST(an_hour_of_guessing_gets_few_tries_and_costs_half_a_minute_at_most) {
    static struct rate_limit limit;
    assert_in_range(guess_for_an_hour(&limit, 1), 120, 130);
    assert_int_equal(rate_limit_wait_s(&limit, "0", 3630 * NS_PER_S), 0);
}

TEST(many_addresses_share_a_limit_which_spares_the_owner) {
    static struct rate_limit limit;
    rate_limit_record(&limit, "owner", true, 0);
    assert_in_range(guess_for_an_hour(&limit, 36000), 3600, 3700);
    assert_int_equal(rate_limit_wait_s(&limit, "stranger", 3599 * NS_PER_S), 1);
    assert_int_equal(rate_limit_wait_s(&limit, "owner", 3599 * NS_PER_S), 0);
}
