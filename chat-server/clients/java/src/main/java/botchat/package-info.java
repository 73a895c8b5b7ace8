/** A client for {@code botchat serve}. Start at {@link botchat.BotChat}. */
package botchat;
