# The function takes two arguments, and the caller pushes one.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 21
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        jal   plus
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
plus:   move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        lw    $a0, 4($fp)
        lw    $t1, 8($fp)
        addu  $a0, $a0, $t1
        lw    $ra, 4($sp)
        addiu $sp, $sp, 16
        lw    $fp, 0($sp)
        jr    $ra
