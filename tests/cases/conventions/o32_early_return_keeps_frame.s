# The base case returns without freeing the frame.
main:   li    $a0, 2
        jal   sum
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
sum:    addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a0, 0($sp)
        bnez  $a0, deeper
        li    $v0, 0
        jr    $ra
deeper: addiu $a0, $a0, -1
        jal   sum
        lw    $a0, 0($sp)
        addu  $v0, $v0, $a0
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
