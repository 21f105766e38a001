import java.util.ArrayList;
import java.util.Random;
import java.util.Scanner;

/** Hunts on a chessboard's black squares, and closes in after a hit. */
public class Hunter {
    static Random random = new Random();

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        System.out.println("ready");
        while (input.hasNextLine()) {
            String[] words = input.nextLine().split(" ");
            if (words[0].equals("game")) {
                random = new Random(Integer.parseInt(words[2]));
            } else if (words[0].equals("aim")) {
                System.out.println("fire " + aim(words[1]));
            }
        }
    }

    /** The grid has 100 characters, row by row: '-' is unshot, and '+' is a hit on a ship still afloat. */
    static String aim(String grid) {
        ArrayList<String> best = new ArrayList<>();
        int bestScore = 0;
        for (int row = 0; row < 10; row++) {
            for (int column = 0; column < 10; column++) {
                if (grid.charAt(row * 10 + column) != '-') continue;
                boolean besideAHit = isHit(grid, row - 1, column) || isHit(grid, row + 1, column)
                        || isHit(grid, row, column - 1) || isHit(grid, row, column + 1);
                int score = besideAHit ? 2 : (row + column) % 2 == 0 ? 1 : 0;
                if (score > bestScore) {
                    bestScore = score;
                    best.clear();
                }
                if (score == bestScore) best.add("" + (char) ('A' + row) + (column + 1));
            }
        }
        return best.get(random.nextInt(best.size()));
    }

    static boolean isHit(String grid, int row, int column) {
        return row >= 0 && row < 10 && column >= 0 && column < 10 && grid.charAt(row * 10 + column) == '+';
    }
}
