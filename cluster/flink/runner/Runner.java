import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;

/** Executes each argument as a Flink SQL statement, in batch mode. */
public class Runner {
    public static void main(String[] statements) {
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        for (String statement : statements) {
            tables.executeSql(statement);
        }
    }
}
