package botchat;

/**
 * How the client is doing. The counts only rise.
 *
 * @param connected whether the service is answering, and has the roster
 * @param connectionCount how many times it has connected
 * @param droppedEventCount chat, ticks and the like that met no connection or a full queue, or grew old
 * @param droppedOutputCount lines that were polled too late, and outputs pushed out of a full queue
 * @param lastFailure why the last connection or attempt failed, or null
 */
public record Status(boolean connected, long connectionCount, long droppedEventCount, long droppedOutputCount,
        String lastFailure) {}
