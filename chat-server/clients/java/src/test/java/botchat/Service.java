package botchat;

/** A running service with the pack in cases/pack. Each test has a world of its own in it. */
record Service(String address, String token) {
    Options options(String world) {
        return new Options(address, world).token(token);
    }
}
