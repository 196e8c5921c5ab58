import java.io.IOException;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Executes each argument as a Flink SQL statement, in batch mode. "ABSENT uri" fails if that exists, which SQL cannot say. */
public class Runner {
    public static void main(String[] statements) throws IOException {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        for (String statement : statements) {
            if (!statement.startsWith("ABSENT ")) {
                tables.executeSql(statement);
                continue;
            }
            Path path = new Path(statement.substring("ABSENT ".length()));
            if (path.getFileSystem().exists(path)) {
                throw new IOException(path.toString().concat(" exists; to replace it, add --replace"));
            }
        }
    }
}
